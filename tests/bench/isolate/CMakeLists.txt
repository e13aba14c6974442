wrasse_add_plugin(crossing SOURCES nodes.cpp FOLDER "${PROJECT_BINARY_DIR}/bench/isolate")
wrasse_add_bench(isolate SOURCES isolate.cpp LIBRARIES wrasse_framework)
add_dependencies(bench-isolate crossing wrasse)
