wrasse_add_bench(loop SOURCES loop.cpp)
add_dependencies(bench-loop wrasse aqua features mission report sim speed summary topics)
