wrasse_add_test(speed_test PLUGINS speed SOURCES speed_test.cpp)
