/// The process in which an isolated node runs.
#pragma once

#include <string_view>

namespace wrasse::isolation {

/// The host runs `wrasse isolated PATH`. The node's path is there for `ps`.
inline constexpr std::string_view child_command = "isolated";

/// Makes the node that the host asks for, and serves it until the host hangs up. Throws std::runtime_error if no host
/// started this process.
void serve_host();

}  // namespace wrasse::isolation
