add_library(sim_dives STATIC dives.cpp)
target_link_libraries(sim_dives PUBLIC common_tool fmt::fmt PRIVATE Wrasse::launch)
wrasse_add_tool(dagger SOURCES dagger_tool.cpp LIBRARIES sim_dives)
wrasse_add_tool(trials SOURCES trials_tool.cpp LIBRARIES sim_dives)

# What their graphs use.
add_dependencies(wrasse-dagger aqua report sim smoothing steering wrasse-train)
add_dependencies(wrasse-trials aqua features mission report sim smoothing speed steering summary topics)
