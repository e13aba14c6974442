#pragma once

#include "frame_reader.hpp"

#include <vector>

namespace wrasse::steering {

/// Neighbouring frames of a video teach little more than one of them does.
inline constexpr std::uint32_t usual_video_stride = 15;

/// The frames of a video or a bag, the images in and below a folder in natural order, or one image; each as
/// canonical_frame() gives it. Takes one in `stride`, or by default every image and one frame in `usual_video_stride`.
/// Throws if there are none.
std::vector<FrameId> frames_of(const std::filesystem::path& footage, std::optional<std::uint32_t> stride,
                               FrameReader& reader);

/// Throws unless there is such a frame, and it can be read.
cv::Mat pixels_of(const FrameId& id, FrameReader& reader);

/// For people: the file's name, and the frame's number in a video.
std::string name_of(const FrameId& id);

}  // namespace wrasse::steering
