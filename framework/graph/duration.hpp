#pragma once

#include <wrasse/message.hpp>

#include <optional>
#include <string>

namespace wrasse {

inline constexpr const char* duration_requirement = "a duration above zero, such as 500ms, 90s, 5min or 1.5h";

/// A bare number is in seconds.
std::optional<Time> parse_duration(std::string text);

}  // namespace wrasse
