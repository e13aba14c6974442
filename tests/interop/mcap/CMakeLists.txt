wrasse_add_test(mcap_interop_test PLUGINS video SOURCES python_test.cpp)
add_dependencies(mcap_interop_test wrasse aqua features mission report sim smoothing speed steering summary topics)
# The test looks at the file between the writer's system calls.
target_link_options(mcap_interop_test PRIVATE LINKER:--wrap=pwrite)
