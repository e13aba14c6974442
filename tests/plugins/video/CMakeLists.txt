wrasse_add_test(video_test PLUGINS video SOURCES camera.cpp file_test.cpp stream_test.cpp LIBRARIES OpenCV::imgcodecs)
