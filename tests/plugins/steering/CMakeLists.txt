wrasse_add_test(steering_test PLUGINS steering SOURCES model_test.cpp nodes_test.cpp tuned_test.cpp
    LIBRARIES hwy::hwy OpenCV::imgcodecs)
set_target_properties(steering_test PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:wrasse-torch>)
add_dependencies(steering_test steering video wrasse)
