#pragma once

#include <filesystem>
#include <string_view>

namespace wrasse::common {

/// A reader, or a power cut, finds the old file or the new one, never a part. On failure the old one stays, and the
/// std::system_error says "cannot <verb> <file>".
void replace_file(const std::filesystem::path& file, std::string_view bytes, std::string_view verb = "write");

}  // namespace wrasse::common
