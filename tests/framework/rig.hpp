/// Resolves and runs graphs of probes inside the test's own process.
#pragma once

#include "graph/resolve.hpp"
#include "runtime/run.hpp"
#include "support/files.hpp"

#include <map>
#include <string>
#include <vector>

namespace wrasse::testing {

std::filesystem::path probe_folder(const std::string& name = "probe");

/// A whole graph file, given the members of its "nodes".
std::string graph_of(std::string_view nodes);

/// One call to a node, as the Witness saw it.
struct Call {
    std::uint32_t kind;                          ///< A wrasse_event_kind or a Succession
    double time;                                 ///< In seconds
    std::map<std::string, std::uint64_t> read;   ///< The value on each input that had a token
    std::vector<std::vector<std::byte>> sent{};  ///< Encoded
    std::vector<Time> sent_times{};

    bool operator==(const Call&) const = default;
};

struct Outcome {
    Snapshot snapshot;
    std::filesystem::path folder;
    std::map<std::string, NodeStatistics> nodes;
    std::map<std::string, std::vector<Call>> calls;

    std::vector<Call> calls_of(const std::string& node, wrasse_event_kind kind = WRASSE_MESSAGE) const;
    /// What `input` of `node` read at each call of a kind; -1 where it had nothing.
    std::vector<std::int64_t> values(const std::string& node, const std::string& input = "in",
                                     wrasse_event_kind kind = WRASSE_MESSAGE) const;
    std::vector<double> times(const std::string& node, wrasse_event_kind kind = WRASSE_MESSAGE) const;
    /// "node: text", one to a line.
    std::string notices() const;
};

class Rig {
public:
    Graph resolve(std::string_view nodes, const Overrides& overrides = {}) const;
    /// One to a line, with the folder left out of their places; empty if there are none.
    std::string faults(std::string_view nodes, const Overrides& overrides = {}) const;
    std::string faults_of_file(std::string_view text, const Overrides& overrides = {}) const;
    Outcome run(std::string_view nodes, RunOptions options = {});

    TemporaryFolder folder;
    std::vector<std::filesystem::path> plugins{probe_folder()};
    /// Sees each call on the node's own thread.
    std::function<void(Run&, const std::string& node, const Call&)> on_call;
    /// Runs beside the graph, on a thread of its own, and must see to it that the run ends.
    std::function<void(Run&)> meanwhile;
    /// Off for long runs.
    bool keeps_calls = true;

private:
    Graph resolve_file(std::string_view text, const Overrides& overrides) const;

    int runs_ = 0;
};

}  // namespace wrasse::testing
