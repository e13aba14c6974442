wrasse_add_subdirectories()

wrasse_add_plugin(features
    SOURCES dense_words.cpp visual_words.cpp words_node.cpp
    LIBRARIES features_orb OpenCV::imgproc fmt::fmt)
