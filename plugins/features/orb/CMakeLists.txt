# The built-in vocabulary, as a string literal.
file(READ builtin.vocabulary bytes HEX)
string(REGEX REPLACE ".." [[\\x\0]] bytes "${bytes}")
file(CONFIGURE OUTPUT builtin_vocabulary.inc CONTENT [["@bytes@"]])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builtin.vocabulary)

add_library(features_orb STATIC
    fast_corners.cpp learning.cpp orb_extractor.cpp orb_words.cpp vocabulary.cpp word_index.cpp)
# Highway includes these again.
set_source_files_properties(fast_corners.cpp word_index.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
wrasse_make_private(features_orb)
target_include_directories(features_orb PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(features_orb
    PUBLIC OpenCV::core PRIVATE common_files OpenCV::features2d OpenCV::imgproc hwy::hwy fmt::fmt)
