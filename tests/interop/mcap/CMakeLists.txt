wrasse_add_test(mcap_interop_test SOURCES python_test.cpp LIBRARIES Wrasse::mcap)
# The test looks at the file between the writer's system calls.
target_link_options(mcap_interop_test PRIVATE LINKER:--wrap=pwrite)
