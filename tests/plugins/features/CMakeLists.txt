wrasse_add_test(features_test PLUGINS features SOURCES learned_test.cpp words_test.cpp)
add_dependencies(features_test features topics video wrasse)
