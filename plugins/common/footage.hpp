#pragma once

#include <wrasse/harness.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace wrasse::common {

/// A started `video.source`: the node that graphs read footage with, so that a tool takes the same formats and sees the
/// same pixels. It sends one frame in `stride`, from the frame `first`. Throws WrongCall if the footage is live.
///
/// It loads the plugin, so a tool that calls it depends on the CMake target `video`.
std::unique_ptr<Harness> open_footage(const std::string& footage, std::int64_t first, std::int64_t stride);

}  // namespace wrasse::common
