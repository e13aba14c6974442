#pragma once

#include "replay/staging.hpp"
#include "runtime/run_folder.hpp"
#include "runtime/tenure.hpp"

#include <deque>
#include <unordered_map>

namespace wrasse::replay {

struct Verdict {
    enum class End { whole, cut_off, gap, interrupted, difference };

    End end = End::whole;
    Time reached{};
    std::uint64_t events = 0;    ///< Given to nodes again
    std::uint64_t messages = 0;  ///< Made again, and found the same
    std::string difference{};
};

/// Gives each node its recorded events again, one at a time, and holds what it sends against the recording. A node that
/// faces the world is never started: its readers get what it sent then.
class Reenactment {
public:
    /// `options` gives the folder, and whom to tell. Throws as Run's constructor does.
    Reenactment(const Recording& recording, Staging& staging, Graph graph, const RunOptions& options);

    /// Ends at the first difference. Every node is stopped, so a run that was killed gets its report.
    Snapshot execute();
    const Verdict& verdict() const { return verdict_; }

    // Any thread may call the rest.
    void interrupt() { is_interrupted_ = true; }
    Progress progress() const { return {reached_, forever}; }
    const Graph& graph() const { return commons_.graph; }

private:
    struct Part {
        Part(const GraphNode& node, Commons& commons);

        Seat seat;
        std::unique_ptr<Tenure> tenure;
        NodeStatistics statistics;
        std::vector<Time> last_times;  ///< Of each output
    };
    using Sent = std::vector<std::pair<std::uint32_t, hosting::Packet>>;

    void play();
    Part& part(std::string_view path);
    bool reenact(const record::Event& event, const Sent& recorded);
    wrasse_status perform(Part& part, const record::Event& event);
    wrasse_status succeed(Part& part, const record::Event& event, GraphNode node);
    std::optional<std::string> compare(Part& part, const Sent& recorded, const Sent& sent);
    Snapshot snapshot() const;

    const Recording& recording_;
    Staging& staging_;
    Commons commons_;
    RunFolder folder_;
    const std::chrono::system_clock::time_point began_ = std::chrono::system_clock::now();
    std::deque<Part> parts_;
    std::map<std::string, Part*, std::less<>> parts_by_path_;
    std::unordered_map<std::uint64_t, hosting::Packet> readable_;
    std::size_t changes_met_ = 0;
    bool has_ended_ = false;
    Verdict verdict_;
    std::atomic<Time> reached_{};
    std::atomic<bool> is_interrupted_ = false;
};

}  // namespace wrasse::replay
