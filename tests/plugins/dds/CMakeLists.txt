wrasse_add_test(dds_test PLUGINS dds SOURCES dds_test.cpp)
