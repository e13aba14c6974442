find_package(TBB REQUIRED)

wrasse_add_plugin(topics
    SOURCES agreement.cpp counts.cpp gibbs.cpp grid.cpp growth.cpp labelled_frame.cpp new_topic.cpp online_lda.cpp
            online_lda_node.cpp refinement.cpp score_node.cpp storage.cpp
            rost/files_node.cpp rost/model_csv.cpp rost/number_rows.cpp rost/words_node.cpp
    LIBRARIES common_csv common_files common_topics fmt::fmt hwy::hwy TBB::tbb)
set_source_files_properties(gibbs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Highway includes it again
