# oneDNN's own CMake file asks for OpenCL's headers, which only its GPU engine needs.
find_library(DNNL_LIBRARY dnnl REQUIRED)

add_library(steering_tuned STATIC onednn.cpp tuned_backend.cpp)
wrasse_make_private(steering_tuned)
target_link_libraries(steering_tuned PUBLIC steering_model PRIVATE "${DNNL_LIBRARY}" gomp)
