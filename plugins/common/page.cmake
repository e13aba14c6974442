# A tool that serves a page includes this, so that no other build needs the HTTP library.
include_guard(GLOBAL)
pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

add_library(common_page STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/page_server.cpp")
target_include_directories(common_page PUBLIC "${CMAKE_CURRENT_LIST_DIR}/..")
target_link_libraries(common_page PUBLIC PkgConfig::Httplib PRIVATE fmt::fmt)

# wrasse_embed_page(<target> <file>...)
#
# Makes "page_files.inc" for the target: the initialisers of a list of common::PageFile.
function(wrasse_embed_page target)
    set(entries "")
    foreach(file IN LISTS ARGN)
        file(READ ${file} text)
        cmake_path(GET file FILENAME name)
        string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT page_files.inc CONTENT "@entries@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
