#pragma once

#include "message.hpp"

#include <string_view>

namespace wrasse::monitor {

/// Whether a type tells of a vehicle's health, or of what its supervisor permits.
bool is_vital(std::string_view type);

/// Such a message's fields, with its output and time.
Json vitals_of(const Encoded& message);

}  // namespace wrasse::monitor
