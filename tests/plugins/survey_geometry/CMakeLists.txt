wrasse_add_test(survey_geometry_test PLUGINS report sim survey video
    SOURCES range_test.cpp report_test.cpp trajectory_test.cpp)
