find_package(fastcdr REQUIRED)

wrasse_add_test(sdk_test SOURCES cdr_test.cpp harness_test.cpp LIBRARIES fastcdr)
