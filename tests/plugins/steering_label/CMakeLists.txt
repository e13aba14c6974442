pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)

wrasse_add_test(steering_label_test SOURCES label_test.cpp
    LIBRARIES steering_model wrasse_test_browser PkgConfig::Httplib nlohmann_json::nlohmann_json)
add_dependencies(steering_label_test wrasse wrasse-label)
