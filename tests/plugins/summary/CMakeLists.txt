wrasse_add_test(summary_test PLUGINS summary SOURCES summary_test.cpp)
