pkg_check_modules(AvFormat REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil)
include(../../common/page.cmake)

wrasse_add_tool(label SOURCES frames.cpp main.cpp server.cpp worklist.cpp
    LIBRARIES common_files common_page common_tool steering_labels steering_tuned OpenCV::imgproc PkgConfig::AvFormat
              nlohmann_json::nlohmann_json)
wrasse_embed_page(wrasse-label page.html page.js)
