# No graph needs the tool, and the tool needs the video plugin.
if(WRASSE_ONLY_PLUGINS)
    return()
endif()
pkg_check_modules(AvFormat REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil)
pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(TurboJpeg REQUIRED IMPORTED_TARGET libturbojpeg)

# The page's files, as string literals.
foreach(name page.html page.js)
    file(READ ${name} text)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT [[R"page(@text@)page"]] @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
endforeach()

wrasse_add_tool(label SOURCES frames.cpp main.cpp server.cpp worklist.cpp
    LIBRARIES steering_labels steering_tuned CLI11::CLI11 OpenCV::imgproc PkgConfig::AvFormat PkgConfig::Httplib
              PkgConfig::TurboJpeg nlohmann_json::nlohmann_json)
target_include_directories(wrasse-label PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
