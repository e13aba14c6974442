#pragma once
/// Footage made for the tests. Frame n of a numbered video is a flat grey of 20 + 5 n.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <opencv2/core.hpp>

#include "footage.hpp"
#include "support/files.hpp"

namespace wrasse::video {

namespace fs = std::filesystem;
using testing::read_file;
using testing::write_file;

inline std::vector<int> count_up(int first, int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

/// All that reading an input gave.
struct Reading {
    std::vector<cv::Mat> images;
    std::vector<std::int64_t> times;
    std::vector<std::string> sources;
    std::vector<std::string> warnings;
    std::uint64_t corrupt = 0;
    std::uint64_t missing = 0;
    std::uint64_t retimed = 0;
    std::uint64_t reconnections = 0;

    Reading(const std::string& uri, Selection selection = {}, ReadContext context = {}, std::size_t most = 10'000) {
        context.warn = [this](const std::string& warning) { warnings.push_back(warning); };
        Footage footage(Address(uri), selection, std::move(context));
        while (images.size() < most) {
            const auto shot = footage.read([this](cv::Size size, int type) { return images.emplace_back(size, type); });
            if (!shot) break;
            if (times.empty()) {
                EXPECT_EQ(shot->time, 0);
            } else {
                EXPECT_GT(shot->time, times.back());
            }
            times.push_back(shot->time);
            sources.push_back(shot->source);
        }
        corrupt = footage.corrupt();
        missing = footage.missing();
        retimed = footage.retimed();
        reconnections = footage.reconnections();
    }

    /// Which frames of a numbered video these are.
    std::vector<int> numbers() const {
        std::vector<int> found;
        found.reserve(images.size());
        for (const cv::Mat& image : images)
            found.push_back(static_cast<int>(std::lround((cv::mean(image)[0] - 20) / 5)));
        return found;
    }
};

/// Why an input cannot be read.
inline std::string refusal(const std::string& uri, Selection selection = {}, ReadContext context = {}) {
    try {
        const Reading reading(uri, selection, std::move(context));
    } catch (const Unreadable& error) {
        return error.what();
    }
    return "it was read";
}

class WithFolder : public ::testing::Test {
protected:
    /// Runs FFmpeg's program in the folder, and returns the file that it made.
    fs::path ffmpeg(const std::string& arguments, const std::string& output) const {
        const std::string command =
            fmt::format("cd '{}' && ffmpeg -v error -nostdin {} '{}'", folder.string(), arguments, output);
        EXPECT_EQ(std::system(command.c_str()), 0) << command;
        return folder / output;
    }

    /// Forty frames at 25 a second, with reordered frames and a key frame every ten.
    fs::path numbered(const std::string& name, const std::string& codec = "-c:v libx264 -g 10 -bf 2 -crf 10") const {
        return ffmpeg("-f lavfi -i 'color=s=64x48:r=25:d=1.6,format=gray,geq=20+5*N' -pix_fmt yuv420p " + codec, name);
    }

    const testing::TemporaryFolder scratch;
    const fs::path folder = scratch.path();
};

}  // namespace wrasse::video
