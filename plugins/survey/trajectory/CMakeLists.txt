target_sources(survey_objects PRIVATE
    bundle.cpp mosaic.cpp node.cpp odometry.cpp placing.cpp scale.cpp soundings.cpp track_files.cpp tracker.cpp
    truth_node.cpp)
target_link_libraries(survey_objects PUBLIC common_files)
