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

/// For the command line: says so if `footage` names nothing on the disk, and else gives an empty text.
std::string absence_of(const std::string& footage);

/// Whether `footage` is one file, or a recording or bag, of which a frame can be named.
bool is_stored_footage(const std::filesystem::path& footage);

}  // namespace wrasse::common
