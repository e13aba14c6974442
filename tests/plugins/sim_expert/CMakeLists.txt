wrasse_add_test(sim_expert_test PLUGINS sim smoothing SOURCES expert_test.cpp)
