# A ResNet-18 on the processor, with the file format of its weights. What links it lists libopencv-imgproc-dev.
add_library(common_resnet STATIC EXCLUDE_FROM_ALL
    backbone.cpp fixed_point.cpp fixed_point_kernels.cpp folded_layer.cpp layers.cpp matrix.cpp passes.cpp
    patch_features.cpp preparation.cpp safetensors.cpp)
wrasse_make_private(common_resnet)
set_target_properties(common_resnet PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(common_resnet PUBLIC ../..)
target_link_libraries(common_resnet
    PUBLIC OpenCV::imgproc PRIVATE common_files fmt::fmt hwy::hwy nlohmann_json::nlohmann_json)
# The kernels keep vectors in arrays, which SVE's cannot be. Arm uses NEON.
target_compile_definitions(common_resnet PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_SSSE3)")
set_source_files_properties(fixed_point_kernels.cpp matrix.cpp passes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
