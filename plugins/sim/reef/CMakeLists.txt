find_package(embree REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)

target_sources(sim_objects PRIVATE
    corals.cpp embree.cpp layout.cpp mesh.cpp noise.cpp rare_objects.cpp reef.cpp sea_floor.cpp tile.cpp)
target_link_libraries(sim_objects PUBLIC embree glm::glm TBB::tbb)
