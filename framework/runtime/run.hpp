/// Runs a graph once, and writes its folder.
#pragma once

#include "runtime/options.hpp"
#include "runtime/statistics.hpp"

#include <memory>
#include <stdexcept>

namespace wrasse {

class Scheduler;

/// A request that is refused before anything is done about it.
struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Run {
public:
    /// Makes the folder, and starts no node. Throws WrongCall if the folder has files or cannot be made.
    Run(Graph graph, RunOptions options);
    ~Run();

    /// Returns when every node has finished and run.json and metrics.json are written. A run that ends during start-up
    /// with nothing written leaves no folder.
    Snapshot execute();

    // Any thread may call the rest.

    /// Ends the run early, with every output flushed.
    void interrupt();
    /// Changes an adjustable parameter between two of the node's events. Throws WrongCall if it cannot be done.
    void adjust(const std::string& node, const std::string& param, const hosting::Setting& value);
    Progress progress() const;
    const Graph& graph() const;

private:
    void write_records(const Snapshot& snapshot) const;

    std::shared_ptr<Scheduler> scheduler_;
    bool made_folder_ = false;
};

}  // namespace wrasse
