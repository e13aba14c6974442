find_package(fmt REQUIRED)

add_library(features_orb STATIC orb_words.cpp vocabulary.cpp)
set_target_properties(features_orb PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(features_orb PUBLIC .)
target_link_libraries(features_orb PUBLIC OpenCV::core PRIVATE OpenCV::features2d fmt::fmt)
