#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wrasse {

/// The names that a shared library exports, read without loading it. Throws std::runtime_error with the cause if the
/// file is not a whole library for this processor.
///
/// boost::dll::library_info would do, but in Boost 1.74 it finds nothing in a stripped library.
std::vector<std::string> exported_symbols(const std::filesystem::path& file);

}  // namespace wrasse
