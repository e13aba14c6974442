wrasse_add_bench(steering PLUGINS steering SOURCES steering.cpp LIBRARIES hwy::hwy)
set_target_properties(bench-steering PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:wrasse-torch>)
add_dependencies(bench-steering wrasse-torch)
