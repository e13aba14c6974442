include("${PROJECT_SOURCE_DIR}/plugins/common/kalibr.cmake")
find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(FuzzDeflate REQUIRED IMPORTED_TARGET libdeflate)

# What the fuzzers' own files include.
add_library(fuzz_headers INTERFACE)
foreach(folder framework plugins plugins/features/orb plugins/steering plugins/topics plugins/video sdk/mcap/src)
    target_include_directories(fuzz_headers INTERFACE "${PROJECT_SOURCE_DIR}/${folder}")
endforeach()
target_link_libraries(fuzz_headers INTERFACE
    wrasse_test_support Wrasse::control Wrasse::hosting Wrasse::mcap OpenCV::core fmt::fmt nlohmann_json::nlohmann_json)

if(NOT WRASSE_FUZZ)
    # Never built: it has the linter read them, as two files. In one, it would confuse our Event with OpenCV's.
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${sources})
    set_target_properties(fuzzers PROPERTIES UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP others)
    set_source_files_properties(bag_fuzzer.cpp tiff_fuzzer.cpp PROPERTIES UNITY_GROUP video)
    target_compile_definitions(fuzzers PRIVATE WRASSE_FUZZER=graph_fuzzer)
    target_link_libraries(fuzzers PRIVATE fuzz_headers Eigen3::Eigen)
    return()
endif()

# add_fuzzer(<name> [SOURCES <pattern from the project's root>...] [LIBRARIES <library>...])
function(add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES")
    add_executable(fuzz-${name} main.cpp ${name}_fuzzer.cpp)
    foreach(pattern IN LISTS fuzzer_SOURCES)
        file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${pattern}")
        target_sources(fuzz-${name} PRIVATE ${sources})
    endforeach()
    target_compile_definitions(fuzz-${name} PRIVATE WRASSE_FUZZER=${name}_fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE fuzz_headers ${fuzzer_LIBRARIES})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

find_package(Boost REQUIRED CONFIG)
add_subdirectory(../framework/probes probes)

set(saved_topics plugins/topics/counts.cpp plugins/topics/labelled_frame.cpp plugins/topics/storage.cpp)

add_fuzzer(bag LIBRARIES video_objects)
add_fuzzer(calibration LIBRARIES common_kalibr)
add_fuzzer(cdr)
add_fuzzer(control SOURCES framework/control/request.cpp framework/graph/document.cpp framework/graph/fault.cpp)
add_fuzzer(course SOURCES plugins/mission/course.cpp)
add_fuzzer(graph SOURCES framework/graph/*.cpp framework/host/*.cpp LIBRARIES Boost::headers ${MD_LIBRARY})
add_dependencies(fuzz-graph probe)
add_fuzzer(labels SOURCES plugins/steering/labels/labels.cpp LIBRARIES common_csv)
add_fuzzer(mcap SOURCES framework/replay/recording.cpp LIBRARIES PkgConfig::FuzzDeflate)
add_fuzzer(rost SOURCES ${saved_topics} plugins/topics/rost/model_csv.cpp plugins/topics/rost/number_rows.cpp
    LIBRARIES common_csv common_files hwy::hwy)
add_fuzzer(safetensors SOURCES plugins/common/resnet/safetensors.cpp LIBRARIES common_files)
add_fuzzer(sweep
    SOURCES framework/sweep/design.cpp framework/sweep/plan.cpp framework/graph/document.cpp framework/graph/duration.cpp
            framework/graph/fault.cpp framework/graph/settings.cpp framework/host/declarations.cpp)
add_fuzzer(tiff LIBRARIES video_objects)
add_fuzzer(topics SOURCES ${saved_topics} LIBRARIES common_files hwy::hwy)
add_fuzzer(vocabulary SOURCES plugins/features/orb/vocabulary.cpp LIBRARIES common_files)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/builtin_vocabulary.inc" [[""]])
target_include_directories(fuzz-vocabulary PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
