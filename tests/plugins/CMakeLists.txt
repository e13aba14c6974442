wrasse_add_subdirectories()
