wrasse_add_plugin(basics SOURCES steady_speed.cpp throttle.cpp)
