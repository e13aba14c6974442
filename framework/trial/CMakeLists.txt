add_library(wrasse_trial STATIC child.cpp examination.cpp extreme_input.cpp session.cpp trials.cpp)
target_link_libraries(wrasse_trial PUBLIC wrasse_framework PRIVATE Wrasse::specimens)
