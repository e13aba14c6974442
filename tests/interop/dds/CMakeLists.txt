if(NOT TARGET dds)
    return()
endif()

# Made now and not by a build rule, so that clang-tidy finds the header in a tree that was only configured.
find_program(idlc idlc REQUIRED)
pkg_check_modules(Cyclone REQUIRED IMPORTED_TARGET CycloneDDS)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ros.idl)
execute_process(COMMAND "${idlc}" -f case-sensitive -x final "${CMAKE_CURRENT_SOURCE_DIR}/ros.idl"
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
add_library(cyclone_types STATIC "${CMAKE_CURRENT_BINARY_DIR}/ros.c")
target_include_directories(cyclone_types SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cyclone_types PUBLIC PkgConfig::Cyclone)
set_target_properties(cyclone_types PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
wrasse_add_test(dds_ros_test PLUGINS dds SOURCES ros_test.cpp LIBRARIES cyclone_types)

wrasse_add_plugin_test(dds_console PLUGINS dds SOURCES console.cpp)

# Each class of tests is one test of ctest's.
foreach(suite link_test.Link link_test.Strangers link_test.Security survey_test.Survey)
    string(REGEX REPLACE ".*\\." "DdsInterop." name ${suite})
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/unshared.sh" /usr/bin/python3 -B -m unittest ${suite}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES LABELS interop TIMEOUT 600 SKIP_RETURN_CODE 77
        ENVIRONMENT "CONSOLE=$<TARGET_FILE:dds_console>;WRASSE=$<TARGET_FILE:wrasse>"
        ENVIRONMENT_MODIFICATION "XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/tests/cache")
endforeach()
