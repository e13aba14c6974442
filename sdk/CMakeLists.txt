# The SDK needs only the C++ standard library. It is compiled inside each project that uses it, found or fetched, so
# that it has that project's compiler, processor and options.
cmake_minimum_required(VERSION 3.22...3.25)
enable_language(CXX)
include(cmake/WrassePlugin.cmake)

add_library(wrasse_sdk STATIC EXCLUDE_FROM_ALL src/cdr.cpp)
target_include_directories(wrasse_sdk PUBLIC include)
target_compile_features(wrasse_sdk PUBLIC cxx_std_20)

add_library(wrasse_hosting STATIC EXCLUDE_FROM_ALL src/instance.cpp src/packet.cpp src/setting.cpp)
target_link_libraries(wrasse_hosting PUBLIC wrasse_sdk)

add_library(wrasse_harness STATIC EXCLUDE_FROM_ALL src/harness.cpp)
target_link_libraries(wrasse_harness PUBLIC wrasse_hosting PRIVATE ${CMAKE_DL_LIBS})

add_library(wrasse_test STATIC EXCLUDE_FROM_ALL src/test.cpp)
target_link_libraries(wrasse_test PUBLIC wrasse_sdk)

wrasse_make_private(wrasse_sdk)
add_library(Wrasse::sdk ALIAS wrasse_sdk)
add_library(Wrasse::hosting ALIAS wrasse_hosting)
add_library(Wrasse::harness ALIAS wrasse_harness)
add_library(Wrasse::test ALIAS wrasse_test)

add_subdirectory(control)
add_subdirectory(specimens)
