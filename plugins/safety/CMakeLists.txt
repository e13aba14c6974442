wrasse_add_plugin(safety SOURCES supervisor.cpp supervisor_node.cpp watch.cpp LIBRARIES fmt::fmt)
