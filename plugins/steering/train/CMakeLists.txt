find_package(TBB REQUIRED)

add_library(steering_train STATIC
    batches.cpp charts.cpp checkpoint.cpp frame_store.cpp report.cpp run.cpp samples.cpp schedule.cpp scores.cpp
    starting_model.cpp trainer.cpp)
target_link_libraries(steering_train
    PUBLIC common_tool steering_labels steering_model wrasse-torch TBB::tbb PRIVATE common_files OpenCV::imgproc)

wrasse_add_tool(train SOURCES main.cpp LIBRARIES steering_train)
