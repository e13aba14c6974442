find_package(Eigen3 REQUIRED NO_MODULE)

# What the driver shares with the autopilot and the gait, or does without ROS.
add_library(aqua_laws STATIC helm.cpp stock.cpp)
target_link_libraries(aqua_laws PUBLIC Wrasse::sdk Eigen3::Eigen)
target_include_directories(aqua_laws PUBLIC .)
wrasse_make_private(aqua_laws)

wrasse_add_plugin(aqua
    SOURCES autopilot.cpp autopilot_nodes.cpp estimators.cpp gait_nodes.cpp hover_gait.cpp
    LIBRARIES aqua_laws)

wrasse_add_subdirectories()
