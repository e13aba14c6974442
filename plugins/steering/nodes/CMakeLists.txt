find_library(OpenCV_dnn_LIBRARY opencv_dnn REQUIRED)

wrasse_add_plugin(steering
    SOURCES libtorch.cpp nodes.cpp onnx.cpp
    LIBRARIES steering_tuned "${OpenCV_dnn_LIBRARY}" ${CMAKE_DL_LIBS})
# Where libwrasse-torch.so is. It is not linked, so that only the graphs that use LibTorch map it.
set_target_properties(steering PROPERTIES BUILD_RPATH "${CMAKE_BINARY_DIR}/lib")
