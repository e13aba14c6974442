target_sources(sim_objects PRIVATE contact.cpp node.cpp scorecard.cpp)
