find_package(fmt REQUIRED)
find_package(hwy REQUIRED)

add_library(features_orb STATIC
    fast_corners.cpp learning.cpp orb_extractor.cpp orb_words.cpp vocabulary.cpp word_index.cpp)
set_target_properties(features_orb PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(features_orb PUBLIC .)
target_link_libraries(features_orb PUBLIC OpenCV::core PRIVATE OpenCV::features2d OpenCV::imgproc hwy::hwy fmt::fmt)
