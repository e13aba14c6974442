cmake_minimum_required(VERSION 3.22)
project(my_plugin VERSION 0.1.0 LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# For another Wrasse than the one that wrote this project, configure with -DCMAKE_PREFIX_PATH=...
find_package(Wrasse REQUIRED HINTS "/path/to/wrasse")

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
wrasse_add_plugin(my_plugin SOURCES ${sources})
target_compile_options(my_plugin_objects PRIVATE -Wall -Wextra)

enable_testing()
file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp)
wrasse_add_plugin_test(my_plugin_test PLUGINS my_plugin SOURCES ${tests} LIBRARIES Wrasse::test)
add_test(NAME nodes COMMAND my_plugin_test)
if(TARGET Wrasse::wrasse)
    add_test(NAME check-plugin COMMAND Wrasse::wrasse check-plugin $<TARGET_FILE:my_plugin>)
    add_test(NAME graph
        COMMAND Wrasse::wrasse check "${PROJECT_SOURCE_DIR}/graphs/example.json" --plugin-path $<TARGET_FILE:my_plugin>)
endif()
