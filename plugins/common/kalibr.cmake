# The reader of Kalibr's files. A plugin that includes this lists libeigen3-dev and libyaml-cpp-dev in its packages.txt.
include_guard(GLOBAL)
find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)

add_library(common_kalibr STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/kalibr.cpp")
wrasse_make_private(common_kalibr)
target_include_directories(common_kalibr PUBLIC "${CMAKE_CURRENT_LIST_DIR}/..")
target_link_libraries(common_kalibr PUBLIC Eigen3::Eigen PRIVATE PkgConfig::YamlCpp fmt::fmt)
