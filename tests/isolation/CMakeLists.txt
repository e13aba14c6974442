find_package(TBB REQUIRED)

wrasse_add_plugin(suspects SOURCES suspects.cpp LIBRARIES TBB::tbb FOLDER "${PROJECT_BINARY_DIR}/tests/suspects")

wrasse_add_test(isolation_test SOURCES crossing_test.cpp loss_test.cpp patience_test.cpp LIBRARIES wrasse_framework)
add_dependencies(isolation_test suspects wrasse)
