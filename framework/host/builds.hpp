/// Copies of plugins under their hashes, in the user's cache. Rebuilding a plugin overwrites the build that a run has
/// loaded and that its recording needs.
#pragma once

#include <filesystem>
#include <string>

namespace wrasse {

std::string sha256_of(const std::filesystem::path& file);

/// Where that build is, if it was kept.
std::filesystem::path kept_build(const std::string& sha256);

/// Returns kept_build(sha256). Throws std::runtime_error if it cannot be written, or `file` has changed.
std::filesystem::path keep_build(const std::filesystem::path& file, const std::string& sha256);

}  // namespace wrasse
