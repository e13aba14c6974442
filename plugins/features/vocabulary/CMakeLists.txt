wrasse_add_tool(vocabulary SOURCES main.cpp LIBRARIES common_tool features_orb features_patches fmt::fmt)
add_dependencies(wrasse-vocabulary video)
