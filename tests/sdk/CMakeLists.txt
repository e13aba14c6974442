find_package(fastcdr REQUIRED)

wrasse_add_plugin(faulty SOURCES faulty.cpp FOLDER "${CMAKE_CURRENT_BINARY_DIR}/faulty")
target_compile_options(faulty_objects PRIVATE -O0 -fno-sanitize=all)

wrasse_add_test(sdk_test SOURCES cdr_test.cpp check_plugin_test.cpp harness_test.cpp LIBRARIES fastcdr)
add_dependencies(sdk_test faulty wrasse)

# These call the compiler themselves, so a second run under the sanitizers, which have no plugins, would show nothing.
if(NOT WRASSE_PLUGINS)
    return()
endif()
add_test(NAME Misuse.GivesOneShortError COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/misuse.sh" "${CMAKE_CXX_COMPILER}")
foreach(test ThePrintedStepsWorkFromABuildTree EachSpellingOfANameGivesAPlugin ABadNameIsRefusedAndWritesNothing
        TheSdkIsFetchedWithNoDependency)
    add_test(NAME Project.${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/projects.sh" "${PROJECT_BINARY_DIR}" ${test})
endforeach()
add_test(NAME CheckPlugin.PassesTheShippedPlugins COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/shipped.sh" "${PROJECT_BINARY_DIR}")

add_subdirectory("${PROJECT_SOURCE_DIR}/sdk/examples/concepts" concepts)
set_target_properties(example_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME Examples.PassCheckPlugin COMMAND wrasse check-plugin $<TARGET_FILE:example>)
set_tests_properties(Examples.PassCheckPlugin PROPERTIES PASS_REGULAR_EXPRESSION "0 faults, 0 warnings\n")

# The tests of the docs build these as a user would. Here they are only named, for clang-tidy.
file(GLOB_RECURSE sources "${PROJECT_SOURCE_DIR}/sdk/template/*.cpp" "${PROJECT_SOURCE_DIR}/sdk/examples/colour/*.cpp")
add_library(linted_examples OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(linted_examples PRIVATE "${PROJECT_SOURCE_DIR}/sdk/examples/colour")
target_link_libraries(linted_examples PRIVATE Wrasse::sdk)
