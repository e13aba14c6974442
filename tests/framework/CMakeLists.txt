add_subdirectory(probes)

wrasse_add_test(framework_test
    SOURCES rig.cpp cli_test.cpp determinism_test.cpp graph_test.cpp host_test.cpp live_test.cpp stepped_test.cpp
    LIBRARIES wrasse_framework)
add_dependencies(framework_test probes wrasse)
