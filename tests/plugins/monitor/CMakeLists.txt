wrasse_add_plugin(tank SOURCES tank.cpp FOLDER "${PROJECT_BINARY_DIR}/tests/probes/tank")

wrasse_add_test(monitor_test SOURCES dive_test.cpp page_test.cpp
    LIBRARIES monitor_dive wrasse_test_browser PkgConfig::Httplib)
add_dependencies(monitor_test tank wrasse wrasse-monitor)
