wrasse_add_test(mission_test PLUGINS mission SOURCES mission_test.cpp)
add_dependencies(mission_test wrasse aqua mission sim)
