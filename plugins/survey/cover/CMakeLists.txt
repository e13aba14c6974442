target_sources(survey_objects PRIVATE overlay.cpp)
target_link_libraries(survey_objects PUBLIC OpenCV::imgproc)
