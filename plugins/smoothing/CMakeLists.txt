find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)

wrasse_add_plugin(smoothing
    SOURCES aim.cpp heading_node.cpp mounting.cpp smoother.cpp smoother_node.cpp trail.cpp trail_node.cpp
    LIBRARIES Eigen3::Eigen PkgConfig::YamlCpp fmt::fmt)
