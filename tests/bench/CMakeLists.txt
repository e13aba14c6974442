add_library(wrasse_comparison STATIC comparison.cpp)
target_link_libraries(wrasse_comparison PUBLIC wrasse_test_support fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

# wrasse_add_bench(<name> SOURCES <file>... [PLUGINS <plugin>...] [LIBRARIES <library>...])
#
# Builds bench/bench-<name>, which `./dev bench <name>` runs.
function(wrasse_add_bench name)
    wrasse_add_plugin_test(bench-${name} ${ARGN})
    target_link_libraries(bench-${name} PRIVATE wrasse_comparison)
    set_target_properties(bench-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
endfunction()

wrasse_add_subdirectories()
