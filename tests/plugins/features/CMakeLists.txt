wrasse_add_test(features_test PLUGINS features SOURCES words_test.cpp)
