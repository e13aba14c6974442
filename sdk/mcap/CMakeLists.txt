# For the recorder and the video plugin. It is no part of what a plugin author needs.
find_package(PkgConfig REQUIRED)
pkg_check_modules(Compression REQUIRED IMPORTED_TARGET libzstd liblz4 libdeflate)

add_library(wrasse_mcap STATIC
    src/bag_address.cpp src/compression.cpp src/file.cpp src/growing_file.cpp src/reader.cpp src/record_file.cpp
    src/writer.cpp)
target_include_directories(wrasse_mcap PUBLIC include)
target_link_libraries(wrasse_mcap PRIVATE PkgConfig::Compression)
wrasse_make_private(wrasse_mcap)
add_library(Wrasse::mcap ALIAS wrasse_mcap)
