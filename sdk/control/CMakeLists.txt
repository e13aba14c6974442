# For the framework and for tools that talk to a running graph. No node needs it.
add_library(wrasse_control STATIC EXCLUDE_FROM_ALL control.cpp)
target_include_directories(wrasse_control PUBLIC include)
target_compile_features(wrasse_control PUBLIC cxx_std_20)
add_library(Wrasse::control ALIAS wrasse_control)
