wrasse_add_bench(words PLUGINS video SOURCES words.cpp LIBRARIES features_orb OpenCV::features2d OpenCV::imgproc)
