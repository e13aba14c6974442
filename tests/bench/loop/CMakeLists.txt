wrasse_add_plugin(stopwatch SOURCES reaction.cpp stopwatch.cpp FOLDER "${PROJECT_BINARY_DIR}/bench/loop")
wrasse_add_bench(loop SOURCES loop.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(bench-loop wrasse aqua features mission report safety sim smoothing speed steering stopwatch summary
    topics)
