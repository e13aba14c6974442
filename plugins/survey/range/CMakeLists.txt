target_sources(survey_objects PRIVATE node.cpp stereo_rig.cpp)
