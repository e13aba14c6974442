pkg_check_modules(MaskCodecs REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil)

add_library(survey_train STATIC fitting.cpp legend.cpp mask_file.cpp pairs.cpp report.cpp scores.cpp training.cpp)
target_link_libraries(survey_train
    PUBLIC common_tool survey_cover fmt::fmt
    PRIVATE common_files PkgConfig::MaskCodecs Wrasse::page)

wrasse_add_tool(train-cover SOURCES main.cpp LIBRARIES survey_train)
add_dependencies(wrasse-train-cover video)
