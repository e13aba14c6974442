/// What libFuzzer needs to know of a parser. A fuzzer only parses, and writes only in the current folder.
#pragma once

#include "support/files.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::fuzz {

struct Fuzzer {
    /// It may refuse the bytes with a std::runtime_error. Any other exception is a finding.
    void (*parse)(std::string_view bytes);
    std::vector<std::string> seeds;  ///< None of which it refuses
    std::string dictionary{};        ///< Words, with spaces between
};

/// Each is in the file of its name.
Fuzzer bag_fuzzer();
Fuzzer calibration_fuzzer();
Fuzzer cdr_fuzzer();
Fuzzer control_fuzzer();
Fuzzer course_fuzzer();
Fuzzer graph_fuzzer();
Fuzzer labels_fuzzer();
Fuzzer mcap_fuzzer();
Fuzzer rost_fuzzer();
Fuzzer safetensors_fuzzer();
Fuzzer sweep_fuzzer();
Fuzzer tiff_fuzzer();
Fuzzer topics_fuzzer();
Fuzzer vocabulary_fuzzer();

/// The file `name` in the current folder, holding `bytes`.
std::filesystem::path as_file(std::string_view bytes, const char* name);

/// Small bags from Python's writers, with this extension or else with any.
std::vector<std::string> tiny_bags(std::string_view extension = "");

/// Makes a finding of a promise that is broken.
void insist(bool holds, const char* promise);

}  // namespace wrasse::fuzz
