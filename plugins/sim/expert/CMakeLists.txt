target_sources(sim_objects PRIVATE collector.cpp expert.cpp nodes.cpp scatter.cpp teacher.cpp)
