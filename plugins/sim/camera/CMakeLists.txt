target_sources(sim_objects PRIVATE camera.cpp light.cpp nodes.cpp texture.cpp)
