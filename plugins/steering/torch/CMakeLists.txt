# The only code that includes or links LibTorch. For CUDA, put a LibTorch that has it on CMAKE_PREFIX_PATH.
find_package(Torch REQUIRED)

add_library(wrasse-torch SHARED learner.cpp network.cpp torchscript.cpp)
wrasse_make_private(wrasse-torch)
target_link_libraries(wrasse-torch PRIVATE steering_model torch)
set_target_properties(wrasse-torch PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
