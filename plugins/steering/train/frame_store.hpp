#pragma once

#include "train/samples.hpp"

#include <opencv2/core/mat.hpp>

#include <cstdio>
#include <functional>
#include <memory>

namespace wrasse::steering {

/// Labelled frames, decoded once and kept at the network's size in a file without a name, which goes when the process
/// does. The kernel keeps as much of it in memory as fits, so a small set is read from memory and a large one streams.
class FrameStore {
public:
    /// `on_progress` is told how many frames are done, by one thread at a time, and may throw to stop. Throws BadLabels
    /// with the rows whose frames cannot be read.
    FrameStore(std::span<const Sample> samples, cv::Size size, const std::filesystem::path& folder,
               const std::function<void(std::size_t)>& on_progress);

    std::size_t size() const { return turns_.size(); }
    cv::Size image_size() const { return image_size_; }
    Turn turn(std::size_t index) const { return turns_[index]; }
    /// 8-bit BGR. Any thread may call this.
    cv::Mat image(std::size_t index) const;

private:
    std::int64_t image_bytes() const { return std::int64_t{3} * image_size_.area(); }
    void keep(std::size_t index, const cv::Mat& frame) const;

    cv::Size image_size_;
    std::vector<Turn> turns_;
    std::shared_ptr<std::FILE> file_;
};

}  // namespace wrasse::steering
