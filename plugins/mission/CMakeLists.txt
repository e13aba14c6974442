wrasse_add_plugin(mission SOURCES clearance.cpp course.cpp course_node.cpp navigator.cpp LIBRARIES fmt::fmt)
