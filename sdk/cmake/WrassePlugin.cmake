# Compiles `target` for linking into a plugin. Hidden symbols keep two plugins' code apart, and let a library really
# unload: one exported STB_GNU_UNIQUE symbol would pin it in memory.
function(wrasse_make_private target)
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# wrasse_place(<target> <folder> COMPONENT <component> [SEARCHES <folder>...])
#
# Puts `target` in the same folder of the build tree and of an installed tree. It looks for libraries in SEARCHES by
# paths relative to itself, so that either tree can be moved.
function(wrasse_place target folder)
    cmake_parse_arguments(PARSE_ARGV 2 place "" "COMPONENT" "SEARCHES")
    set(rpath "")
    foreach(searched IN LISTS place_SEARCHES)
        file(RELATIVE_PATH path "/${folder}" "/${searched}")
        list(APPEND rpath "$ORIGIN/${path}")
    endforeach()
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${folder}" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${folder}"
        BUILD_RPATH "${rpath}" INSTALL_RPATH "${rpath}" INSTALL_RPATH_USE_LINK_PATH ON
        WRASSE_COMPONENT ${place_COMPONENT})
    install(TARGETS ${target} DESTINATION "${folder}" COMPONENT ${place_COMPONENT})
endfunction()

# wrasse_add_plugin(<name> SOURCES <file>... [LIBRARIES <library>...] [VERSION <version>] [FOLDER <folder>])
#
# Builds <name>.so in lib/wrasse, and installs it there as the component <name>. With FOLDER, it is built in that folder
# and not installed. The target <name>_objects holds its code for tests and tools, and passes on LIBRARIES and the
# plugin's folder as an include directory.
function(wrasse_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "VERSION;FOLDER" "SOURCES;LIBRARIES")
    if(NOT plugin_VERSION)
        set(plugin_VERSION "${PROJECT_VERSION}")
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
    set_target_properties(${name} PROPERTIES PREFIX "" LINK_DEPENDS "${exports}")
    if(plugin_FOLDER)
        set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${plugin_FOLDER}")
    else()
        wrasse_place(${name} lib/wrasse COMPONENT ${name} SEARCHES lib/wrasse/libraries)
    endif()
endfunction()

# wrasse_add_library(<name> SOURCES <file>... [LIBRARIES <library>...])
#
# Builds and installs libwrasse-<name>.so as the component <name>. A plugin or a tool can dlopen() it by that name
# alone, so that only the graphs that use a heavy dependency need it.
function(wrasse_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;LIBRARIES")
    add_library(wrasse-${name} SHARED ${library_SOURCES})
    target_link_libraries(wrasse-${name} PRIVATE ${library_LIBRARIES})
    wrasse_make_private(wrasse-${name})
    wrasse_place(wrasse-${name} lib/wrasse/libraries COMPONENT ${name})
endfunction()

# wrasse_add_tool(<name> SOURCES <file>... [LIBRARIES <library>...])
#
# Builds bin/wrasse-<name>, which `wrasse <name>` runs, and installs it as the component <name>. It can dlopen() a
# plugin by its file's name alone.
function(wrasse_add_tool name)
    cmake_parse_arguments(PARSE_ARGV 1 tool "" "" "SOURCES;LIBRARIES")
    add_executable(wrasse-${name} ${tool_SOURCES})
    target_link_libraries(wrasse-${name} PRIVATE ${tool_LIBRARIES})
    wrasse_place(wrasse-${name} bin COMPONENT ${name} SEARCHES lib/wrasse lib/wrasse/libraries)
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
