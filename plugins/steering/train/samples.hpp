/// The labelled frames of a run, and which of them are kept for validation.
#pragma once

#include "labels/labels.hpp"

#include <span>

namespace wrasse::steering {

struct Sample {
    FrameId id;
    Turn turn{};
    std::string origin{};  ///< FILE:LINE of its label
};

struct Split {
    std::vector<Sample> training{};
    std::vector<Sample> validation{};
    std::size_t in_gaps = 0;  ///< Frames beside a held-out stretch, which serve neither
};

/// The labelled frames of all files, a later file overruling an earlier one. They come sequence by sequence, a sequence
/// being a video in the order of its frames or a folder's images in the order of their names.
std::vector<Sample> read_samples(std::span<const std::filesystem::path> label_files);

/// Holds out the last `share` of every thousand frames or so of each sequence, and leaves a gap on both sides. A
/// sequence's split depends on no other, so adding dives never moves a frame that was trained on into validation.
/// Sequences too short to be cut are the exception: they go whole to one side or the other.
Split hold_out_stretches(std::span<const Sample> samples, double share);

/// Throws if a frame is on both sides.
Split hold_out_files(std::vector<Sample> training, std::vector<Sample> validation);

}  // namespace wrasse::steering
