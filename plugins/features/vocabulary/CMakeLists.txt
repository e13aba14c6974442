wrasse_add_tool(vocabulary SOURCES main.cpp LIBRARIES common_tool features_objects)
add_dependencies(wrasse-vocabulary video)
