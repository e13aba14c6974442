# The only code that includes or links LibTorch. For CUDA, put a LibTorch that has it on CMAKE_PREFIX_PATH.
set(CMAKE_CUDA_STANDARD 17)  # For its probes, which would inherit C++20: CMake 3.25.1 cannot ask nvcc for that.
find_package(Torch REQUIRED)
if(TORCH_CXX_FLAGS MATCHES "CXX11_ABI=0")
    message(FATAL_ERROR "The LibTorch in ${Torch_DIR} cannot be linked with OpenCV: use one built for the C++11 ABI")
endif()

wrasse_add_library(torch SOURCES learner.cpp network.cpp torchscript.cpp LIBRARIES steering_model torch)
