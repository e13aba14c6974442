find_library(OpenCV_dnn_LIBRARY opencv_dnn REQUIRED)

wrasse_add_plugin(steering
    SOURCES libtorch.cpp nodes.cpp onnx.cpp
    LIBRARIES steering_tuned "${OpenCV_dnn_LIBRARY}" ${CMAKE_DL_LIBS})
