# The only code that includes or links LibTorch. For CUDA, put a LibTorch that has it on CMAKE_PREFIX_PATH.
find_package(Torch REQUIRED)

wrasse_add_library(torch SOURCES learner.cpp network.cpp torchscript.cpp LIBRARIES steering_model torch)
