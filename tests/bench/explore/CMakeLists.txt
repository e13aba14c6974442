wrasse_add_bench(explore
    PLUGINS report speed summary video
    SOURCES explore.cpp
    LIBRARIES features_orb OpenCV::features2d nlohmann_json::nlohmann_json)
target_include_directories(bench-explore PRIVATE "${PROJECT_SOURCE_DIR}/plugins/topics")
add_dependencies(bench-explore wrasse features report speed summary topics video)
