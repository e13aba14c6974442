target_sources(sim_objects PRIVATE collector.cpp expert.cpp nodes.cpp teacher.cpp)

find_package(TBB REQUIRED)

# No graph needs the tools.
if(NOT WRASSE_ONLY_PLUGINS)
    add_library(sim_dives STATIC dives.cpp)
    target_link_libraries(sim_dives PUBLIC CLI11::CLI11 fmt::fmt PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
    wrasse_add_tool(dagger SOURCES dagger_tool.cpp LIBRARIES sim_dives)
    wrasse_add_tool(trials SOURCES trials_tool.cpp LIBRARIES sim_dives)
endif()
