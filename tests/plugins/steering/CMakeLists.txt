wrasse_add_test(steering_test PLUGINS steering SOURCES model_test.cpp nodes_test.cpp tuned_test.cpp
    LIBRARIES hwy::hwy OpenCV::imgcodecs)
add_dependencies(steering_test steering video wrasse wrasse-torch)
