# Read by find_package(Wrasse), from share/cmake/Wrasse of a build tree or of an installed tree.
if(TARGET Wrasse::sdk)
    return()
endif()

get_filename_component(Wrasse_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
enable_language(CXX)
add_subdirectory("${Wrasse_PREFIX}/share/wrasse/sdk" "${CMAKE_BINARY_DIR}/wrasse-sdk")

# The SDK can be installed without the program.
if(EXISTS "${Wrasse_PREFIX}/bin/wrasse" AND NOT CMAKE_CROSSCOMPILING)
    add_executable(Wrasse::wrasse IMPORTED GLOBAL)
    set_target_properties(Wrasse::wrasse PROPERTIES IMPORTED_LOCATION "${Wrasse_PREFIX}/bin/wrasse")
endif()
