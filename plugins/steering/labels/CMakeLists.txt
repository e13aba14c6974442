add_library(steering_labels STATIC csv.cpp frame_reader.cpp labels.cpp)
wrasse_make_private(steering_labels)
target_include_directories(steering_labels PUBLIC .)
target_link_libraries(steering_labels PUBLIC OpenCV::core PRIVATE Wrasse::harness fmt::fmt ${CMAKE_DL_LIBS})

# FrameReader loads the video plugin.
if(NOT WRASSE_ONLY_PLUGINS)
    add_dependencies(steering_labels video)
endif()
