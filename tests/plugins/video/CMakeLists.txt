wrasse_add_test(video_test PLUGINS video SOURCES file_test.cpp stream_test.cpp LIBRARIES OpenCV::imgcodecs)
