pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)
pkg_check_modules(Tiff REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
find_package(BZip2 REQUIRED)

wrasse_add_plugin(video
    SOURCES address.cpp decoder.cpp deferred.cpp demuxer.cpp encoder.cpp folder.cpp footage.cpp image_topic.cpp
            mcap_bag.cpp nodes.cpp picture.cpp recording.cpp ros1_bag.cpp ros1_records.cpp ros_image.cpp still.cpp
            stream.cpp tiff.cpp dive/catalogue.cpp dive/node.cpp dive/sensor_topic.cpp
    LIBRARIES Wrasse::mcap BZip2::BZip2 PkgConfig::FFmpeg PkgConfig::Tiff OpenCV::imgproc fmt::fmt
              nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# Loaded at their first use: see deferred.hpp.
foreach(library libavcodec libavdevice libavformat)
    pkg_check_modules(${library} REQUIRED ${library})
    string(REGEX MATCH "^[0-9]+" major ${${library}_VERSION})
    set_property(TARGET video APPEND PROPERTY WRASSE_DEBIAN_DEPENDS ${library}${major})
endforeach()
