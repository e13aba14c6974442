find_package(PkgConfig REQUIRED)
pkg_check_modules(gstreamer REQUIRED IMPORTED_TARGET gstreamer-1.0)

wrasse_add_plugin(hop SOURCES nodes.cpp FOLDER "${PROJECT_BINARY_DIR}/bench/hop")
wrasse_add_bench(hop SOURCES hop.cpp LIBRARIES wrasse_framework PkgConfig::gstreamer)
add_dependencies(bench-hop hop)
