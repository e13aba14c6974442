# Tests against other people's software, over real connections on loopback.
set_directory_properties(PROPERTIES LABELS interop)
wrasse_add_subdirectories()
