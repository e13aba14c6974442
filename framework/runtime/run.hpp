/// Runs a graph once, and writes its folder.
#pragma once

#include "runtime/deed.hpp"
#include "runtime/run_folder.hpp"

#include <memory>

namespace wrasse {

struct Change;
class Recorder;
class Scheduler;
class Tracer;

class Run {
public:
    /// Makes the folder, and starts no node. Throws WrongCall if the folder has files or cannot be made.
    Run(Graph graph, const RunOptions& options);
    ~Run();

    /// Returns when every node has finished and run.json and metrics.json are written. A run that ends during start-up
    /// with nothing written leaves no folder.
    Snapshot execute();

    // Any thread may call the rest.

    /// Ends the run early, with every output flushed.
    void interrupt();
    /// Changes an adjustable parameter between two of the node's events, and waits for that. Throws WrongCall, with the
    /// old value in force, if the parameter or the node refuses it.
    void adjust(std::size_t seat, const std::string& param, const hosting::Setting& value);
    /// Likewise at a time of the stepped clock, without waiting.
    void schedule(std::size_t seat, const std::string& param, const hosting::Setting& value, Time at);
    /// Starts `node` beside the one in `seat`, and then lets it take over. Throws WrongCall, with the old node still
    /// running, if that fails. No other change to the seat may be under way.
    void replace(std::size_t seat, GraphNode node, Succession succession);
    /// Calls a live node that has a timer now, as its timer would.
    void nudge(std::size_t seat);
    void notify(Notice notice);
    /// See Scheduler::admit().
    void admit(Audience& audience);
    void dismiss(Audience& audience);

    std::shared_ptr<const GraphNode> occupant(std::size_t seat) const;
    /// The machine's clock, from the end of start-up; zero until then.
    Time wall() const;
    Progress progress() const;
    Snapshot snapshot() const;
    const Graph& graph() const;
    const RunOptions& options() const;

private:
    std::shared_ptr<Change> setting(std::size_t seat, const std::string& param, const hosting::Setting& value) const;
    /// Returns the refusal, if any.
    std::string carry_out(std::size_t seat, const std::shared_ptr<Change>& change);

    std::shared_ptr<Scheduler> scheduler_;
    RunFolder folder_;
    std::unique_ptr<Recorder> recorder_;
    std::unique_ptr<Tracer> tracer_;
    bool has_run_ = false;
};

}  // namespace wrasse
