if(NOT TARGET ardusub)
    return()
endif()

wrasse_add_plugin_test(ardusub_console PLUGINS ardusub SOURCES console.cpp)

# Each class of tests is one test of ctest's. They run in the Python that has pymavlink.
get_target_property(python ardusub PYTHON)
foreach(suite driver_test.Protocol driver_test.Authority driver_test.WaysOut driver_test.Links
        graph_test.Graphs graph_test.Rehearsal)
    string(REGEX REPLACE ".*\\." "ArduSubInterop." name ${suite})
    add_test(NAME ${name} COMMAND "${python}" -B -m unittest ${suite} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES LABELS interop TIMEOUT 600
        ENVIRONMENT_MODIFICATION "XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/tests/cache" ENVIRONMENT
        "CONSOLE=$<TARGET_FILE:ardusub_console>;WRASSE=$<TARGET_FILE:wrasse>;GRAPHS=${PROJECT_SOURCE_DIR}/graphs")
endforeach()
