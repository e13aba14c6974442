# Child processes, for the framework and for tools that make many runs. It is no part of what a plugin author needs.
add_library(wrasse_launch STATIC batch.cpp process.cpp)
target_include_directories(wrasse_launch PUBLIC include)
target_link_libraries(wrasse_launch PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
add_library(Wrasse::launch ALIAS wrasse_launch)
