# oneDNN's own CMake file asks for OpenCL's headers, which only its GPU engine needs.
find_library(DNNL_LIBRARY dnnl REQUIRED)

add_library(steering_tuned STATIC
    fixed_point.cpp fixed_point_kernels.cpp folded_layer.cpp onednn.cpp passes.cpp tuned_backend.cpp)
wrasse_make_private(steering_tuned)
target_link_libraries(steering_tuned PUBLIC steering_model PRIVATE hwy::hwy "${DNNL_LIBRARY}" gomp)
# The kernels keep vectors in arrays, which SVE's cannot be. Arm uses NEON.
target_compile_definitions(steering_tuned PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_SSSE3)")
set_source_files_properties(fixed_point_kernels.cpp passes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
