# For the pages of the report plugin and of `wrasse sweep`. It is no part of what a plugin author needs.
add_library(wrasse_page STATIC page.cpp)
target_include_directories(wrasse_page PUBLIC include)
target_link_libraries(wrasse_page PRIVATE fmt::fmt)
wrasse_make_private(wrasse_page)
add_library(Wrasse::page ALIAS wrasse_page)
