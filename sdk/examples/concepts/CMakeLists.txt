cmake_minimum_required(VERSION 3.22)
project(example VERSION 1.0 LANGUAGES CXX)
if(NOT TARGET Wrasse::sdk)
    find_package(Wrasse REQUIRED)
endif()

wrasse_add_plugin(example
    SOURCES idle.cpp matched.cpp message.cpp sink.cpp source.cpp state.cpp timer.cpp
    FOLDER "${PROJECT_BINARY_DIR}")

enable_testing()
wrasse_add_plugin_test(example_test PLUGINS example SOURCES concepts_test.cpp LIBRARIES Wrasse::test)
add_test(NAME Examples.DoWhatTheySay COMMAND example_test)
