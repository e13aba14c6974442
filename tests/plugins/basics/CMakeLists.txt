wrasse_add_test(basics_test PLUGINS basics SOURCES basics_test.cpp)
