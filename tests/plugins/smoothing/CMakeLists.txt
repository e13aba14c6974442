wrasse_add_test(smoothing_test PLUGINS smoothing SOURCES heading_test.cpp smoother_test.cpp trail_test.cpp)
