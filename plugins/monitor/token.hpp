#pragma once

#include <filesystem>
#include <string>

namespace wrasse::monitor {

/// 128 random bits, in hexadecimal.
std::string new_token();

/// The token in `file`, which is made if it is missing. Throws common::WrongCall if other users could read or change
/// it, or if it is easy to guess or unfit for an address.
std::string token_in(const std::filesystem::path& file);

}  // namespace wrasse::monitor
