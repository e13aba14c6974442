/// A graph as its files describe it: a tree of subgraphs, with nothing yet known of the node types.
#pragma once

#include "graph/document.hpp"
#include "graph/graph.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wrasse {

inline constexpr int graph_version = 1;
inline constexpr std::size_t max_nodes = 10'000;
inline constexpr std::size_t max_subgraph_depth = 16;
inline constexpr std::size_t max_queue = 100'000;
/// Inside a subgraph, "inputs.NAME" is whatever the including graph connects to NAME.
inline constexpr std::string_view subgraph_inputs = "inputs";

/// One member of a node's "in", or of a graph's "outputs".
struct Connection {
    std::string name;
    Place place;
    std::string node{};  ///< The sender; empty if the connection is faulty
    std::string output{};
    std::optional<std::size_t> queue{};
    std::optional<Overflow> overflow{};
    bool feedback = false;
    std::optional<Time> delay{};
    std::optional<Time> max_age{};
};

struct Assignment {
    Place place;
    std::optional<hosting::Setting> value;  ///< Nothing for JSON that no parameter takes
    std::filesystem::path folder;           ///< What a relative path is relative to
    bool from_command_line = false;         ///< Then the value is text, to be read as the parameter's kind
};

/// As written; a subgraph's holds for each node inside that does not say otherwise.
struct ContainmentOptions {
    std::optional<OnError> on_error{};
    std::optional<bool> isolate{};
    std::optional<Time> deadline{};
    std::optional<std::uint64_t> memory_bytes{};
};

struct Outline;

struct OutlineNode {
    std::string name;
    Place place;
    std::string type{};  ///< Empty for a subgraph, and for a faulty node
    Place type_place{};
    std::unique_ptr<Outline> subgraph{};
    std::map<std::string, Assignment> params{};
    std::vector<Connection> inputs{};
    Time match_tolerance{};
    ContainmentOptions containment{};
    std::string host{};
    bool is_remote = false;
    bool is_recorded = true;
    bool swapped = false;
    /// In a resolved graph: the values that the node's own defaults had, which a swap does not pass on.
    std::optional<std::map<std::string, Assignment>> defaults{};

    /// In a resolved graph, `name` is a whole path.
    std::string own_name() const { return name.substr(name.rfind('/') + 1); }
};

struct Outline {
    std::vector<std::string> inputs;
    std::vector<Connection> outputs;
    std::vector<OutlineNode> nodes;
    Network network;
};

/// Reads graph files and the files that they include.
class OutlineReader : DocumentReader {
public:
    /// A subgraph that is not beside the file that includes it may be among the `shipped` graphs.
    explicit OutlineReader(Faults& faults, std::filesystem::path shipped = {})
        : DocumentReader{faults}, shipped_{std::move(shipped)} {}

    /// Null, with a fault added, if the file is no graph at all.
    std::unique_ptr<Outline> read(const std::filesystem::path& file, const Place& named_at);
    /// Likewise for what write_resolved() made.
    std::unique_ptr<Outline> read_resolved(const std::string& text, const std::string& name);
    /// Whether any file so far has said "record": true.
    bool wants_recording() const { return wants_recording_; }

private:
    std::unique_ptr<Outline> read_graph(const Value& graph, const std::filesystem::path& folder);
    Network read_network(const Value& graph, const std::filesystem::path& folder);
    OutlineNode read_node(const Value& value, const std::filesystem::path& folder);
    ContainmentOptions read_containment(const Value& value);
    Connection read_connection(const Value& value);
    void read_sender(const Value& value, Connection& connection);

    std::optional<Time> duration(const Value& object, const char* key, double min_seconds);

    std::filesystem::path shipped_;
    std::map<std::filesystem::path, std::optional<Value>> documents_;
    std::vector<std::filesystem::path> including_;
    std::size_t node_count_ = 0;
    std::size_t expanded_bytes_ = 0;
    bool is_resolved_ = false;
    bool wants_recording_ = false;
};

}  // namespace wrasse
