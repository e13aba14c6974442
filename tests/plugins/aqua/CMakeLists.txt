wrasse_add_test(aqua_test PLUGINS aqua sim SOURCES closed_loop_test.cpp helm_test.cpp nodes_test.cpp)
