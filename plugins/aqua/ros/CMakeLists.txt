pkg_check_modules(roscpp REQUIRED IMPORTED_TARGET roscpp)
# Debian 13's roscpp.pc has an empty prefix.
list(REMOVE_ITEM roscpp_INCLUDE_DIRS /include)
set_target_properties(PkgConfig::roscpp PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${roscpp_INCLUDE_DIRS}")

wrasse_add_plugin(aqua_ros
    SOURCES camera_node.cpp commander.cpp conventions.cpp driver_nodes.cpp emulator_node.cpp errand.cpp telemetry.cpp
    LIBRARIES aqua_laws OpenCV::imgproc PkgConfig::roscpp fmt::fmt)
# Nearly all of the compiler's time goes on the headers of ROS.
set_target_properties(aqua_ros_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The threads of roscpp outlive every node.
target_link_options(aqua_ros PRIVATE LINKER:-z,nodelete)
