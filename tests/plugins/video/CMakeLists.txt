wrasse_add_test(video_test PLUGINS video SOURCES bag_test.cpp camera.cpp file_test.cpp stream_test.cpp
    LIBRARIES OpenCV::imgcodecs)
