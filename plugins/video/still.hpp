#pragma once

#include <filesystem>

#include "picture.hpp"

namespace wrasse::video {

/// Decodes an image file, whose format is told by its content. Throws Unreadable.
Picture read_still(const std::filesystem::path& file);

/// The same of bytes in memory, refusing an image of over `most_pixels`.
Picture decode_still(std::string_view bytes, std::int64_t most_pixels);

/// The first page of a TIFF file. FFmpeg's own decoder lacks BigTIFF, floats and JPEG compression.
Picture read_tiff(const std::filesystem::path& file);

}  // namespace wrasse::video
