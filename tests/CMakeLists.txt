set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra")

add_library(wrasse_test_support STATIC support/files.cpp support/program.cpp)
target_include_directories(wrasse_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(wrasse_test_support PRIVATE
    WRASSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WRASSE_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(wrasse_test_browser STATIC EXCLUDE_FROM_ALL support/browser.cpp)
target_link_libraries(wrasse_test_browser PUBLIC wrasse_test_support nlohmann_json::nlohmann_json)

if(WRASSE_BENCH)
    add_subdirectory(bench)
endif()
if(NOT WRASSE_TESTS)
    return()
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# wrasse_add_test(<name> SOURCES <file>... [PLUGINS <plugin>...] [LIBRARIES <library>...])
function(wrasse_add_test name)
    wrasse_add_plugin_test(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE wrasse_test_support GTest::gmock_main rapidcheck)
    # Code under test may load a plugin or a library by its name, as it does in a tool.
    set_target_properties(${name} PROPERTIES
        BUILD_RPATH "${PROJECT_BINARY_DIR}/lib/wrasse;${PROJECT_BINARY_DIR}/lib/wrasse/libraries")
    # The code under test is optimised in its own targets. The tests build faster without, and as one file.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1" ENVIRONMENT_MODIFICATION "XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/tests/cache")
endfunction()

if(WRASSE_ONLY_TESTS)
    wrasse_add_subdirectories(${WRASSE_ONLY_TESTS})
    return()
endif()
add_subdirectory(sdk)
add_subdirectory(mcap)
add_subdirectory(framework)
add_subdirectory(isolation)
if(WRASSE_PLUGINS)
    add_subdirectory(abi)
    add_subdirectory(docs)
    add_subdirectory(fuzz)
    add_subdirectory(install)
    add_subdirectory(plugins)
    add_subdirectory(scenario)
    add_subdirectory(interop)
endif()
