# Compiles `target` for linking into a plugin. Hidden symbols keep two plugins' code apart, and let a library really
# unload: one exported STB_GNU_UNIQUE symbol would pin it in memory.
function(wrasse_make_private target)
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# wrasse_add_plugin(<name> SOURCES <file>... [LIBRARIES <library>...] [VERSION <version>] [FOLDER <folder>])
#
# Builds <name>.so in FOLDER, by default lib/wrasse of the build tree. The target <name>_objects holds its code for
# tests and tools, and passes on LIBRARIES and the plugin's folder as an include directory.
function(wrasse_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "VERSION;FOLDER" "SOURCES;LIBRARIES")
    if(NOT plugin_VERSION)
        set(plugin_VERSION "${PROJECT_VERSION}")
    endif()
    if(NOT plugin_FOLDER)
        set(plugin_FOLDER "${CMAKE_BINARY_DIR}/lib/wrasse")
    endif()

    add_library(${name}_objects OBJECT ${plugin_SOURCES})
    target_link_libraries(${name}_objects PUBLIC Wrasse::sdk ${plugin_LIBRARIES})
    target_include_directories(${name}_objects PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_compile_definitions(${name}_objects PRIVATE WRASSE_PLUGIN_VERSION="${plugin_VERSION}")
    wrasse_make_private(${name}_objects)

    set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    add_library(${name} MODULE)
    target_link_libraries(${name} PRIVATE ${name}_objects)
    target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}" LINKER:--as-needed)
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${plugin_FOLDER}" LINK_DEPENDS "${exports}")
endfunction()

# wrasse_add_tool(<name> SOURCES <file>... [LIBRARIES <library>...])
#
# Builds bin/wrasse-<name>, which `wrasse <name>` runs.
function(wrasse_add_tool name)
    cmake_parse_arguments(PARSE_ARGV 1 tool "" "" "SOURCES;LIBRARIES")
    add_executable(wrasse-${name} ${tool_SOURCES})
    target_link_libraries(wrasse-${name} PRIVATE ${tool_LIBRARIES})
    set_target_properties(wrasse-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
endfunction()

# wrasse_add_plugin_test(<name> PLUGINS <plugin>... SOURCES <file>... [LIBRARIES <library>...])
#
# Builds a program in which wrasse::Harness finds the nodes of PLUGINS. LIBRARIES brings the test framework.
function(wrasse_add_plugin_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "PLUGINS;SOURCES;LIBRARIES")
    list(TRANSFORM test_PLUGINS APPEND _objects)
    add_executable(${name} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE Wrasse::harness ${test_PLUGINS} ${test_LIBRARIES})
    set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()
