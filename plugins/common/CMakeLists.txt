# Plumbing that several shipped plugins and tools link. It holds no nodes, and is not installed.
pkg_check_modules(TurboJpeg REQUIRED IMPORTED_TARGET libturbojpeg)

add_library(common_jpeg STATIC EXCLUDE_FROM_ALL jpeg_codec.cpp)
wrasse_make_private(common_jpeg)
target_include_directories(common_jpeg PUBLIC ..)
target_link_libraries(common_jpeg PRIVATE PkgConfig::TurboJpeg fmt::fmt)

add_library(common_files STATIC EXCLUDE_FROM_ALL replace_file.cpp)
wrasse_make_private(common_files)
target_include_directories(common_files PUBLIC ..)
target_link_libraries(common_files PUBLIC common_jpeg OpenCV::core PRIVATE fmt::fmt)

add_library(common_csv STATIC EXCLUDE_FROM_ALL csv.cpp)
wrasse_make_private(common_csv)
target_include_directories(common_csv PUBLIC ..)

find_package(Eigen3 REQUIRED NO_MODULE)
add_library(common_topics STATIC EXCLUDE_FROM_ALL downward_camera.cpp labelling.cpp)
wrasse_make_private(common_topics)
target_include_directories(common_topics PUBLIC ..)
target_link_libraries(common_topics PUBLIC Wrasse::sdk PRIVATE Eigen3::Eigen)

add_library(common_tool STATIC EXCLUDE_FROM_ALL footage.cpp tool.cpp)
target_include_directories(common_tool PUBLIC ..)
target_link_libraries(common_tool PUBLIC CLI11::CLI11 Wrasse::harness Wrasse::mcap PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

add_subdirectory(resnet)
