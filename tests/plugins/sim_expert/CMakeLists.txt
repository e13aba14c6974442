wrasse_add_test(sim_expert_test PLUGINS sim SOURCES expert_test.cpp)
