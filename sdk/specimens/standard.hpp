/// Valid examples of the standard messages whose fields must agree with one another.
#pragma once

#include <wrasse/hosting/packet.hpp>

#include <utility>
#include <vector>

namespace wrasse::specimens {

/// Empty for other types.
hosting::Packet standard_example(const wrasse_type& type, int index, Time time);

/// Valid, but at the edge of what is allowed; each with its description.
std::vector<std::pair<const char*, hosting::Packet>> standard_edges(const wrasse_type& type);

}  // namespace wrasse::specimens
