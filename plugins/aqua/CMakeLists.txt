find_package(Eigen3 REQUIRED NO_MODULE)

wrasse_add_plugin(aqua
    SOURCES autopilot.cpp autopilot_nodes.cpp estimators.cpp gait_nodes.cpp hover_gait.cpp stock.cpp
    LIBRARIES Eigen3::Eigen)
