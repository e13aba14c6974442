wrasse_add_test(survey_dive_test SOURCES survey_dive_test.cpp PLUGINS video LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(survey_dive_test wrasse aqua report sim smoothing steering survey video)
