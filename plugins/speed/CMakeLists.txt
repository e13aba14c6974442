wrasse_add_plugin(speed SOURCES speed_law.cpp speed_node.cpp)
