/// From stored frames to what the network is shown. Any thread may call the const members.
#pragma once

#include "train/frame_store.hpp"
#include "train/settings.hpp"

#include <random>

namespace wrasse::steering {

/// The variations of the paper's section IV.
class Augmenter {
public:
    Augmenter(const Augmentation& augmentation, cv::Size size, std::uint64_t seed);

    /// `image` is BGR, and of the size given above.
    void vary(cv::Mat& image, Turn& turn, std::mt19937_64& random) const;

private:
    Augmentation augmentation_;
    cv::Mat noise_;  ///< Standard normal. Each image takes a window of it, far cheaper than drawing afresh.
};

/// Visits every frame once in each epoch, in an order of that epoch's own.
class Shuffle {
public:
    Shuffle(std::size_t frames, std::uint64_t seed) : order_(frames), seed_(seed) {}

    /// The frame that is shown after `position` others.
    std::size_t at(std::uint64_t position);

private:
    std::vector<std::size_t> order_;
    std::uint64_t seed_;
    std::optional<std::uint64_t> epoch_;
};

struct Showing {
    std::size_t frame = 0;
    std::uint64_t draw = 0;  ///< Chooses its masks and its variation
};

class Batches {
public:
    /// Without an augmentation, frames are shown as they are.
    Batches(const FrameStore& frames, const Model& model, const std::optional<Augmentation>& augmentation,
            std::uint64_t seed);

    Batch make(std::span<const Showing> showings) const;

private:
    const FrameStore& frames_;
    Normalisation normalisation_;
    std::size_t mask_size_;
    std::uint64_t seed_;
    std::optional<Augmenter> augmenter_;
};

}  // namespace wrasse::steering
