pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)

wrasse_add_test(steering_label_test SOURCES browser.cpp label_test.cpp
    LIBRARIES steering_model PkgConfig::Httplib nlohmann_json::nlohmann_json)
add_dependencies(steering_label_test wrasse wrasse-label)
