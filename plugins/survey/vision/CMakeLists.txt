include(../../common/kalibr.cmake)
target_sources(survey_objects PRIVATE disparities.cpp patch.cpp view.cpp)
target_link_libraries(survey_objects PUBLIC common_kalibr OpenCV::calib3d OpenCV::features2d OpenCV::imgproc)
