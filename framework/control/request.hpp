/// What a caller asks of a running graph, as docs/control.md gives it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace wrasse::control {

inline constexpr std::size_t max_request_bytes = 1 << 20;

struct Request {
    enum class Command { status, stop, disarm, arm, set, swap, watch };

    Command command = Command::status;
    std::filesystem::path folder = ".";  ///< What a relative path is relative to

    double after_s = 0;  ///< For arm
    double at_depth = 0;

    std::string target{};  ///< For set
    std::string value{};

    std::string node{};  ///< For swap
    std::optional<std::string> type{};
    std::vector<std::string> sets{};
    std::vector<std::string> plugin_paths{};
    bool is_fresh = false;

    std::vector<std::string> outputs{};  ///< For watch
};

/// Throws WrongGraph with every fault.
Request parse_request(const std::string& text);

}  // namespace wrasse::control
