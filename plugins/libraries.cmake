# The libraries that several plugins use.
find_package(PkgConfig REQUIRED)
find_package(hwy REQUIRED)

# Debian ships OpenCV's own CMake files only with all of its modules and their dependencies: about a gigabyte.
find_path(OpenCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc imgcodecs features2d calib3d videoio)
    find_library(OpenCV_${module}_LIBRARY opencv_${module})
    add_library(OpenCV::${module} UNKNOWN IMPORTED)
    set_target_properties(OpenCV::${module} PROPERTIES
        IMPORTED_LOCATION "${OpenCV_${module}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${OpenCV_INCLUDE_DIR}")
    if(NOT module STREQUAL core)
        target_link_libraries(OpenCV::${module} INTERFACE OpenCV::core)
    endif()
endforeach()
