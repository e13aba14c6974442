#pragma once

#include <wrasse/messages/image.hpp>

namespace wrasse::dds {

/// From mono8, bgr8, rgb8, bgra8, rgba8 or mono16. Throws std::runtime_error for others, or if data is missing.
Image to_mono8_or_bgr8(Image image);

}  // namespace wrasse::dds
