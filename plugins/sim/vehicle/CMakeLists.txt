find_package(Eigen3 REQUIRED NO_MODULE)

target_sources(sim_objects PRIVATE flipper.cpp hull.cpp instruments.cpp vehicle.cpp vehicle_node.cpp water.cpp)
target_link_libraries(sim_objects PUBLIC Eigen3::Eigen)
