wrasse_add_test(mcap_test SOURCES mcap_test.cpp LIBRARIES Wrasse::mcap)
