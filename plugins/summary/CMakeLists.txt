wrasse_add_plugin(summary
    SOURCES distance.cpp extremum_summary.cpp kmedoids_summary.cpp nodes.cpp perplexity_summary.cpp surprise.cpp
            uniform_summary.cpp view.cpp
    LIBRARIES fmt::fmt)
