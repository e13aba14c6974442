wrasse_add_test(report_test PLUGINS report SOURCES report_test.cpp topic_map_test.cpp vehicle_and_steering_test.cpp)
