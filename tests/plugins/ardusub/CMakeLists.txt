if(TARGET ardusub)
    wrasse_add_test(ardusub_test PLUGINS ardusub SOURCES ardusub_test.cpp)
endif()
