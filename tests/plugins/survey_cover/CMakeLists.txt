wrasse_add_test(survey_cover_test PLUGINS survey SOURCES cover_test.cpp masks_test.cpp
    LIBRARIES survey_train nlohmann_json::nlohmann_json OpenCV::imgcodecs)
add_dependencies(survey_cover_test aqua mission report sim survey wrasse wrasse-train wrasse-train-cover)
