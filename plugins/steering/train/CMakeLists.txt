# No graph needs the tool, and the tool needs the video plugin.
if(WRASSE_ONLY_PLUGINS)
    return()
endif()
find_package(TBB REQUIRED)

add_library(steering_train STATIC
    batches.cpp charts.cpp checkpoint.cpp frame_store.cpp report.cpp run.cpp samples.cpp schedule.cpp scores.cpp
    starting_model.cpp trainer.cpp)
target_link_libraries(steering_train
    PUBLIC steering_labels steering_model wrasse-torch TBB::tbb PRIVATE OpenCV::imgproc)

wrasse_add_tool(train SOURCES main.cpp LIBRARIES steering_train CLI11::CLI11)
