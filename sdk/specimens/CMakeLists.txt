# For `wrasse check-plugin`. No node needs it.
add_library(wrasse_specimens STATIC EXCLUDE_FROM_ALL specimens.cpp standard.cpp)
target_include_directories(wrasse_specimens PUBLIC include)
target_link_libraries(wrasse_specimens PUBLIC Wrasse::hosting)
add_library(Wrasse::specimens ALIAS wrasse_specimens)
