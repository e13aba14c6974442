#pragma once

#include <filesystem>
#include <ostream>
#include <string_view>

namespace wrasse::report {

/// Hands what `stream` holds to the system. Throws, naming `file`, if that or any earlier write failed.
void flush(std::ostream& stream, const std::filesystem::path& file);

/// A reader sees the old file or the new one, never a part.
void write_atomically(const std::filesystem::path& file, std::string_view bytes);

}  // namespace wrasse::report
