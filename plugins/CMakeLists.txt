wrasse_add_subdirectories(${WRASSE_ONLY_PLUGINS})
