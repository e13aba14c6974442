/// A graph that has passed every check, with its subgraphs expanded.
#pragma once

#include "host/library.hpp"
#include "host/performer.hpp"

#include <array>
#include <filesystem>
#include <functional>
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

/// What follows when a node fails after it has started.
enum class OnError { stop, skip, restart };
inline constexpr std::array on_error_names{"stop", "skip", "restart"};

inline constexpr std::uint64_t megabyte = 1 << 20;

/// How far a node's faults may reach.
struct Containment {
    OnError on_error = OnError::stop;
    bool isolate = false;
    Time deadline{};                 ///< For each event of an isolated node
    std::uint64_t memory_bytes = 0;  ///< Of an isolated node
};

struct GraphNode {
    std::string path;  ///< Such as "explore/summary"
    std::string name;  ///< The last part of the path where that is unique, and otherwise the path
    NodeType type{};
    std::vector<hosting::Setting> params{};     ///< One for each parameter declared
    std::vector<bool> given{};                  ///< Whether the user chose each, rather than the node
    std::vector<std::optional<Edge>> inputs{};  ///< One for each input declared
    std::vector<std::uint8_t> output_connected{};
    Time match_tolerance{};
    wrasse_pace pace = WRASSE_COMPUTED;
    Containment containment{};
    bool is_recorded = true;
    bool reads_unrecorded = false;
    bool is_overridden = false;  ///< By --set or --swap
    std::string host{};          ///< Empty in a graph for one computer
    bool is_remote = false;      ///< Whether it runs on another host than this run
    /// If set, makes what sends the node's messages in its place: from a recording, or from another host.
    std::function<std::unique_ptr<Performer>(hosting::Surroundings&)> stand_in{};
    std::shared_ptr<const GraphNode> original{};  ///< What a stand-in stands for

    const wrasse_node_type& declared() const { return *type.declared; }
    bool is_source() const { return (declared().flags & WRASSE_SOURCE) != 0; }

    /// Whether the safety of the vehicle rests on it.
    bool is_critical() const { return declared().role == WRASSE_SUPERVISOR || declared().role == WRASSE_ACTUATOR; }
    bool is_control() const { return (declared().flags & WRASSE_CONTROL) != 0 || is_critical(); }
    /// Whether it deals with the world outside, so that its events alone do not decide what it sends.
    bool faces_world() const { return is_source() || declared().role == WRASSE_ACTUATOR || pace != WRASSE_COMPUTED; }
    /// Whether it has inputs, and only feedback reaches them.
    bool is_simulator() const;
    /// Whether a recording has all that it takes to call the node again.
    bool is_replayable() const { return !faces_world() && !is_remote && is_recorded && !reads_unrecorded; }

    /// The same outputs, and nothing else of it, sent by what `make` makes.
    GraphNode stood_in_for(decltype(stand_in) make, std::uint32_t flags = 0) const;
    hosting::Placement placement(std::uint64_t run_seed, std::uint32_t threads, const std::string& folder) const;
    /// Sets and checks the parameters of a node just made. Throws std::runtime_error with the node's objection.
    void configure(Performer& performer) const;
};

/// The computers that a graph is spread over.
struct Network {
    struct Host {
        std::string name;
        std::string address;
    };

    std::vector<std::string> names() const;

    std::vector<Host> hosts{};
    std::int64_t domain = 0;
    std::string security{};  ///< A folder of certificates, or empty
};

struct Graph {
    std::filesystem::path file;
    /// Each node comes after those that feed it, feedback aside.
    std::vector<GraphNode> nodes{};
    /// What the user should know that is no fault, such as a parameter that a swap left behind.
    std::vector<std::string> notes{};
    bool wants_recording = false;
    Network network{};

    /// "path.output"
    std::string sender(const Edge& edge) const;
    /// The index of the node with this path or name.
    std::optional<std::size_t> find(std::string_view node) const;
    bool has(wrasse_role role) const;
};

}  // namespace wrasse
