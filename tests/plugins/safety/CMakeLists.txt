wrasse_add_test(supervisor_test PLUGINS safety SOURCES supervisor_test.cpp)
