add_library(steering_model STATIC architecture.cpp dropout.cpp model.cpp predictor.cpp)
wrasse_make_private(steering_model)
target_include_directories(steering_model PUBLIC ..)
target_link_libraries(steering_model PUBLIC common_resnet fmt::fmt)
