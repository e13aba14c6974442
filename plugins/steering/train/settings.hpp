/// What `wrasse train` is asked to do. Where the paper gives a value, it is the default.
#pragma once

#include "common/tool.hpp"
#include "torch/learner.hpp"
#include "train/schedule.hpp"

namespace wrasse::steering {

using common::WrongCall;

struct Augmentation {
    bool mirror = true;
    double brightness = 1.4;  ///< The largest factor by which an image is brightened or darkened
    double noise = 0.03;      ///< The largest standard deviation, as a share of white
};

/// What the network is before its first step. A setting left out is that of `from`, or else the default.
struct Start {
    std::filesystem::path from{};
    std::optional<int> width{};
    std::optional<cv::Size> size{};
    std::optional<double> dropout{};
};

struct Settings {
    std::vector<std::filesystem::path> labels{};
    std::vector<std::filesystem::path> validation_labels{};
    double hold_out = 0.1;

    Start start{};
    Objective objective{};
    Augmentation augmentation{};
    Schedule schedule{};
    int batch = 128;
    int samples = 4;
    std::uint64_t seed = 0;

    std::filesystem::path out{};
    std::string note{};
    bool half = false;
    bool resume = false;
    double checkpoint_seconds = 60;
    bool cuda = false;
    int threads = 1;
};

}  // namespace wrasse::steering
