add_library(survey_cover STATIC classifier.cpp colour_and_texture.cpp overlay.cpp)
wrasse_make_private(survey_cover)
target_include_directories(survey_cover PUBLIC ..)
target_link_libraries(survey_cover PUBLIC common_resnet)

target_sources(survey_objects PRIVATE nodes.cpp)
target_link_libraries(survey_objects PUBLIC common_files survey_cover)
wrasse_add_subdirectories()
