# wrasse_add_scenario(<name> PLUGINS <plugin>... [LIBRARIES <library>...])
#
# Builds <name>_test.cpp, which may drive the nodes of PLUGINS with wrasse::Harness or run them with `wrasse`.
function(wrasse_add_scenario name)
    cmake_parse_arguments(PARSE_ARGV 1 scenario "" "" "PLUGINS;LIBRARIES")
    wrasse_add_test(${name}_test SOURCES ${name}_test.cpp ${ARGN})
    add_dependencies(${name}_test wrasse ${scenario_PLUGINS})
endfunction()

wrasse_add_scenario(exploration PLUGINS video features topics summary speed report LIBRARIES OpenCV::imgcodecs)
wrasse_add_scenario(explore_sim LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(explore_sim_test aqua basics features mission report sim speed summary topics)
wrasse_add_scenario(steer_sim LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(steer_sim_test aqua features mission report sim smoothing speed steering summary topics
    wrasse-dagger wrasse-train wrasse-trials)
wrasse_add_scenario(safety PLUGINS aqua mission safety sim)
wrasse_add_scenario(fault LIBRARIES Wrasse::control Wrasse::mcap fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(fault_test aqua features mission report sim smoothing speed steering summary suspects topics)
