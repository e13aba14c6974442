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

add_library(common_labelling STATIC EXCLUDE_FROM_ALL labelling.cpp)
wrasse_make_private(common_labelling)
target_include_directories(common_labelling PUBLIC ..)
target_link_libraries(common_labelling PUBLIC Wrasse::sdk)

add_library(common_tool STATIC EXCLUDE_FROM_ALL footage.cpp tool.cpp)
target_include_directories(common_tool PUBLIC ..)
target_link_libraries(common_tool PUBLIC CLI11::CLI11 Wrasse::harness Wrasse::mcap PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

add_subdirectory(resnet)
