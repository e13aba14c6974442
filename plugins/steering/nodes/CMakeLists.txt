find_library(OpenCV_dnn_LIBRARY opencv_dnn REQUIRED)

wrasse_add_plugin(steering
    SOURCES libtorch.cpp nodes.cpp onnx.cpp
    LIBRARIES steering_tuned "${OpenCV_dnn_LIBRARY}" ${CMAKE_DL_LIBS})
# Loaded and not linked, so that only the graphs that use LibTorch map it.
set_target_properties(steering PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:wrasse-torch>)
add_dependencies(steering wrasse-torch)
