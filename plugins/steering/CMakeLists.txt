# A CMake target can be named before it is defined, so the folders' order does not matter.
wrasse_add_subdirectories()
