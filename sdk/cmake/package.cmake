# Lays out the SDK alike in the build tree and in an installed tree, so that find_package(Wrasse) takes either.
include(CMakePackageConfigHelpers)

block()
    cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH sdk)
    set(package "${PROJECT_BINARY_DIR}/share/cmake/Wrasse")
    configure_file("${sdk}/cmake/WrasseConfig.cmake" "${package}/WrasseConfig.cmake" COPYONLY)
    write_basic_package_version_file("${package}/WrasseConfigVersion.cmake"
        COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/wrasse" "${PROJECT_BINARY_DIR}/include")
    file(CREATE_LINK "${sdk}" "${PROJECT_BINARY_DIR}/share/wrasse/sdk" SYMBOLIC)
    # For those who call a compiler without CMake.
    file(CREATE_LINK ../share/wrasse/sdk/include/wrasse "${PROJECT_BINARY_DIR}/include/wrasse" SYMBOLIC)

    install(DIRECTORY "${package}" DESTINATION share/cmake COMPONENT sdk)
    install(DIRECTORY "${sdk}" DESTINATION share/wrasse COMPONENT sdk
        REGEX "/sdk/(launch|mcap|page|cmake/package.cmake|cmake/WrasseConfig.cmake)$" EXCLUDE)
    install(FILES "${PROJECT_BINARY_DIR}/include/wrasse" DESTINATION include COMPONENT sdk)
endblock()
