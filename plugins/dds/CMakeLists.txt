find_package(fastrtps REQUIRED)

wrasse_add_plugin(dds
    SOURCES lateness.cpp link_nodes.cpp participant.cpp peers.cpp pixels.cpp ros_nodes.cpp udp.cpp
    LIBRARIES fastrtps fmt::fmt Threads::Threads)

configure_file(certify.sh "${CMAKE_BINARY_DIR}/bin/wrasse-certify" COPYONLY)
install(PROGRAMS certify.sh DESTINATION bin RENAME wrasse-certify COMPONENT dds)
