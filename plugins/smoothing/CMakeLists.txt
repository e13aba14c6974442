include(../common/kalibr.cmake)

wrasse_add_plugin(smoothing
    SOURCES aim.cpp heading_node.cpp mounting.cpp smoother.cpp smoother_node.cpp trail.cpp trail_node.cpp
    LIBRARIES common_kalibr fmt::fmt)
