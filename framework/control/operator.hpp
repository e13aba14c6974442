/// What can be asked of a running graph.
#pragma once

#include "control/request.hpp"
#include "graph/json.hpp"
#include "graph/resolve.hpp"
#include "runtime/run.hpp"

#include <mutex>

namespace wrasse::control {

/// Any thread may use it. Each change passes the checks that the graph itself passed.
class Operator {
public:
    Operator(Run& run, std::vector<std::filesystem::path> plugin_places)
        : run_{run}, plugin_places_{std::move(plugin_places)} {}

    /// The reply to any request but a watch, as docs/control.md gives it. Throws what its "error" should say.
    Json answer(const Request& request);

private:
    Json status() const;
    std::string set(const std::string& target, const std::string& value, const std::filesystem::path& folder);
    std::string replace(const Request& request);
    std::string arm(double delay, double depth);
    std::string disarm();
    std::vector<std::string> supervisors() const;

    std::size_t seat_of(const std::string& node) const;
    NodeType load(const GraphNode& present, const Request& request) const;
    /// What the node in `seat` would be after `overrides`, and what they leave out.
    GraphNode try_out(std::size_t seat, const NodeType& type, const Overrides& overrides,
                      std::string* notes = nullptr) const;

    Run& run_;
    const std::vector<std::filesystem::path> plugin_places_;
    std::timed_mutex changing_;
};

}  // namespace wrasse::control
