wrasse_add_test(features_orb_test
    PLUGINS features video
    SOURCES orb_words_test.cpp vocabulary_test.cpp
    LIBRARIES features_orb OpenCV::features2d OpenCV::imgproc hwy::hwy)
add_dependencies(features_orb_test wrasse-vocabulary)
