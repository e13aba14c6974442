# The SDK needs only the C++ standard library.
include(cmake/WrassePlugin.cmake)

add_library(wrasse_sdk STATIC src/cdr.cpp)
target_include_directories(wrasse_sdk PUBLIC include)
target_compile_features(wrasse_sdk PUBLIC cxx_std_20)

add_library(wrasse_hosting STATIC src/instance.cpp src/packet.cpp src/setting.cpp)
target_link_libraries(wrasse_hosting PUBLIC wrasse_sdk)

add_library(wrasse_harness STATIC EXCLUDE_FROM_ALL src/harness.cpp)
target_link_libraries(wrasse_harness PUBLIC wrasse_hosting PRIVATE ${CMAKE_DL_LIBS})

wrasse_make_private(wrasse_sdk)
add_library(Wrasse::sdk ALIAS wrasse_sdk)
add_library(Wrasse::hosting ALIAS wrasse_hosting)
add_library(Wrasse::harness ALIAS wrasse_harness)
add_subdirectory(control)
