pkg_check_modules(AvFormat REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil)
pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)

# The page's files, as string literals.
foreach(name page.html page.js)
    file(READ ${name} text)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT [[R"page(@text@)page"]] @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
endforeach()

wrasse_add_tool(label SOURCES frames.cpp main.cpp server.cpp worklist.cpp
    LIBRARIES common_files common_tool steering_labels steering_tuned OpenCV::imgproc PkgConfig::AvFormat
              PkgConfig::Httplib nlohmann_json::nlohmann_json)
target_include_directories(wrasse-label PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
