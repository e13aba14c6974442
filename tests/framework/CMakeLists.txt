add_subdirectory(probes)

add_library(framework_rig STATIC rig.cpp)
target_link_libraries(framework_rig PUBLIC wrasse_framework wrasse_test_support)
add_dependencies(framework_rig probes wrasse)

wrasse_add_test(framework_test
    SOURCES cli_test.cpp determinism_test.cpp graph_test.cpp host_test.cpp live_test.cpp stepped_test.cpp
    LIBRARIES framework_rig)
wrasse_add_test(operation_test
    SOURCES control_test.cpp field_test.cpp recovery_test.cpp replay_test.cpp
    LIBRARIES framework_rig)
wrasse_add_test(network_test SOURCES network_test.cpp LIBRARIES framework_rig)
wrasse_add_test(sweep_test SOURCES sweep_test.cpp LIBRARIES framework_rig wrasse_sweep)
