include(../common/page.cmake)
find_package(ZLIB REQUIRED)

add_library(monitor_dive STATIC album.cpp camera.cpp dive.cpp history.cpp picture.cpp token.cpp vitals.cpp wiring.cpp)
target_include_directories(monitor_dive PUBLIC .)
target_link_libraries(monitor_dive PUBLIC common_jpeg common_tool Wrasse::sdk fmt::fmt nlohmann_json::nlohmann_json)

wrasse_add_tool(monitor SOURCES follower.cpp main.cpp page_files.cpp routes.cpp
    LIBRARIES common_page monitor_dive Wrasse::control ZLIB::ZLIB)
file(GLOB page CONFIGURE_DEPENDS page/*)
wrasse_embed_page(wrasse-monitor ${page})
