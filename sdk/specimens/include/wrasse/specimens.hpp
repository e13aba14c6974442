/// Made-up messages of any type, from its table of fields.
///
/// Their arrays are read-only and end at an unreadable page, so a node that writes to its input, or reads past the end
/// of it, crashes at once and not once in a hundred dives.
#pragma once

#include <wrasse/hosting/packet.hpp>

#include <functional>
#include <string>
#include <vector>

namespace wrasse::specimens {

/// One of a gently changing series. A standard message is a valid one of its kind.
hosting::Packet ordinary(const wrasse_type& type, int index, Time time);

struct Extreme {
    std::string description;  ///< Such as "NaN for every real number"
    std::function<hosting::Packet(Time)> make;
};

/// No two are alike. They point to `type`.
std::vector<Extreme> extremes(const wrasse_type& type);

bool holds_nan(const wrasse_type& type, const void* message);

/// Throws std::runtime_error if a standard message contradicts itself, as an image shorter than its size does.
void validate(const wrasse_type& type, const void* message);

}  // namespace wrasse::specimens
