wrasse_add_test(sim_vehicle_test PLUGINS sim SOURCES vehicle_test.cpp)
