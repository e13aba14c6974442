# Each folder adds its own sources and libraries to sim_objects.
wrasse_add_plugin(sim LIBRARIES fmt::fmt)
wrasse_add_subdirectories()
