wrasse_add_test(install_test SOURCES install_test.cpp)
target_compile_definitions(install_test PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
