wrasse_add_plugin(summary
    SOURCES coverage.cpp distance.cpp extremum_summary.cpp familiarity.cpp kmedoids_summary.cpp nodes.cpp perplexity_summary.cpp
            ruler.cpp uniform_summary.cpp view.cpp word_records.cpp
    LIBRARIES common_topics fmt::fmt)
