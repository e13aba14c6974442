/// A graph that has passed every check, with its subgraphs expanded.
#pragma once

#include "host/library.hpp"

#include <wrasse/hosting/instance.hpp>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wrasse {

/// What a full queue does on the live clock.
enum class Overflow { drop_oldest, drop_newest, wait };
inline constexpr std::array overflow_names{"drop_oldest", "drop_newest", "wait"};

struct Edge {
    std::size_t node = 0;  ///< The sender
    std::uint32_t output = 0;
    std::optional<std::size_t> queue{};  ///< The default depends on the clock
    Overflow overflow = Overflow::drop_oldest;
    bool feedback = false;
    Time delay{};    ///< Above zero on a feedback edge, and only there
    Time max_age{};  ///< For a latest-value input
};

struct GraphNode {
    std::string path;  ///< Such as "explore/summary"
    std::string name;  ///< The last part of the path where that is unique, and otherwise the path
    NodeType type{};
    std::vector<hosting::Setting> params{};     ///< One for each parameter declared
    std::vector<std::optional<Edge>> inputs{};  ///< One for each input declared
    std::vector<std::uint8_t> output_connected{};
    Time match_tolerance{};
    wrasse_pace pace = WRASSE_COMPUTED;

    const wrasse_node_type& declared() const { return *type.declared; }
    bool is_source() const { return (declared().flags & WRASSE_SOURCE) != 0; }

    /// The node itself, with its parameters set and checked. Throws std::runtime_error with the node's objection.
    std::unique_ptr<hosting::Instance> instantiate(hosting::Surroundings& surroundings, std::uint64_t run_seed = 0,
                                                   std::uint32_t threads = 1, const std::string& folder = "") const;
};

struct Graph {
    std::filesystem::path file;
    /// Each node comes after those that feed it, feedback aside.
    std::vector<GraphNode> nodes{};
    /// What the user should know that is no fault, such as a parameter that a swap left behind.
    std::vector<std::string> notes{};

    /// "path.output"
    std::string sender(const Edge& edge) const;
};

}  // namespace wrasse
