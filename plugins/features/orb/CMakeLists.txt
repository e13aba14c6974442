add_library(features_orb STATIC
    fast_corners.cpp learning.cpp orb_extractor.cpp orb_words.cpp vocabulary.cpp word_index.cpp)
# Highway includes these again.
set_source_files_properties(fast_corners.cpp word_index.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
wrasse_make_private(features_orb)
wrasse_embed_vocabulary(features_orb builtin.vocabulary builtin_vocabulary.inc)
target_include_directories(features_orb PUBLIC .)
target_link_libraries(features_orb
    PUBLIC OpenCV::core PRIVATE common_files OpenCV::features2d OpenCV::imgproc hwy::hwy fmt::fmt)
