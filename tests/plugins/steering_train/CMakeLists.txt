# Each test is a process, and loading LibTorch takes most of a second: only the second program needs it.
wrasse_add_test(steering_data_test SOURCES data_test.cpp labels_test.cpp LIBRARIES steering_train)
target_link_options(steering_data_test PRIVATE LINKER:--as-needed)

wrasse_add_test(steering_train_test SOURCES learner_test.cpp tool_test.cpp
    LIBRARIES steering_train nlohmann_json::nlohmann_json)
add_dependencies(steering_train_test wrasse wrasse-train)
