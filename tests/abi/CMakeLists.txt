set(plugins "${CMAKE_CURRENT_BINARY_DIR}/plugins")
set(sdk "${PROJECT_SOURCE_DIR}/sdk")
file(MAKE_DIRECTORY "${plugins}")

# Builds courier.cpp and the SDK as a stranger would, with none of this project's options.
function(add_courier build compiler)
    add_custom_command(OUTPUT "${plugins}/${build}.so"
        COMMAND "${compiler}" ${ARGN} -std=c++20 -shared -fPIC -fvisibility=hidden "-DBUILD=\"${build}\"" "-I${sdk}/include"
            "-Wl,--version-script=${sdk}/cmake/exports.map" -o "${plugins}/${build}.so"
            "${CMAKE_CURRENT_SOURCE_DIR}/courier.cpp" "${sdk}/src/cdr.cpp"
        DEPENDS courier.cpp "${sdk}/src/cdr.cpp" ${sdk_headers}
        VERBATIM)
endfunction()

file(GLOB sdk_headers "${sdk}/include/wrasse/*.h*")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    find_program(WRASSE_OTHER_COMPILER g++ REQUIRED)
else()
    find_program(WRASSE_OTHER_COMPILER NAMES clang++-19 clang++ REQUIRED)
endif()
add_courier(foreign "${WRASSE_OTHER_COMPILER}" -O1)
add_courier(debug "${CMAKE_CXX_COMPILER}" -O0 -D_GLIBCXX_DEBUG)
add_custom_target(couriers DEPENDS "${plugins}/foreign.so" "${plugins}/debug.so")

add_library(veteran MODULE v1/veteran.c)
set_target_properties(veteran PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${plugins}")

add_library(abi_layout OBJECT layout.cpp)
target_link_libraries(abi_layout PRIVATE Wrasse::sdk)

wrasse_add_test(abi_test SOURCES abi_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(abi_test abi_layout couriers veteran wrasse)
