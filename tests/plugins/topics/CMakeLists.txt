wrasse_add_test(topics_test PLUGINS topics
    SOURCES gibbs_test.cpp growth_test.cpp node_test.cpp online_lda_test.cpp rost_test.cpp score_test.cpp)
