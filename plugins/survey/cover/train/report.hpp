#pragma once

#include "cover/train/scores.hpp"

#include <filesystem>
#include <vector>

namespace wrasse::survey {

struct Findings {
    std::size_t images = 0;
    std::vector<std::pair<std::string, std::string>> settings{};
    std::vector<std::string> warnings{};
    std::vector<Trial> trials{};  ///< Empty with no validation
};

/// Trial::picture. `truth` is as Legend::read() gives it, and `map` as in Cover.
std::string trial_picture(const cv::Mat& image, const cv::Mat1b& truth, const cv::Mat1b& map);

/// Writes report.html, metrics.json and validation.csv.
void write_findings(const std::filesystem::path& folder, const Findings& findings);

}  // namespace wrasse::survey
