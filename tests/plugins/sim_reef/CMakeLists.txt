wrasse_add_test(sim_reef_test PLUGINS sim SOURCES camera_test.cpp reef_test.cpp score_test.cpp)
