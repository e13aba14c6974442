wrasse_add_test(aqua_ros_test PLUGINS aqua_ros SOURCES driver_test.cpp rehearsal_test.cpp
    LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(aqua_ros_test wrasse aqua aqua_ros features mission report safety sim smoothing speed steering summary
    topics video)
