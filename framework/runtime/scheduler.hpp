/// Decides which thread takes which station's turn.
#pragma once

#include "runtime/horizons.hpp"
#include "runtime/station.hpp"
#include "runtime/workers.hpp"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace wrasse {

/// One lock guards all the stations, and is never held while a node runs. Its own threads share ownership of it, so
/// that one which is stuck in a node can be left behind.
class Scheduler : public std::enable_shared_from_this<Scheduler> {
public:
    Scheduler(Graph graph, RunOptions options);

    /// Starts the nodes one by one, and returns when they have all finished.
    void run();

    // Any thread may call the rest, at any time.
    void interrupt();
    void request(std::size_t node, std::shared_ptr<Change> change);
    void nudge(std::size_t node);
    void withdraw(std::size_t node, const Change& change, const std::string& cause);
    /// `audience` first hears the newest message of each output, and then every deed until it leaves.
    void admit(Audience& audience);
    void dismiss(Audience& audience);
    std::shared_ptr<const GraphNode> occupant(std::size_t node) const;
    Progress progress() const;
    Snapshot snapshot() const;
    Commons& commons() { return commons_; }
    Seat& seat(std::size_t node) { return stations_[node].seat(); }
    Time now(std::size_t node) const { return live_ ? commons_.wall() : stations_[node].progress().reached; }

private:
    using Lock = std::unique_lock<std::mutex>;
    using Instant = std::chrono::steady_clock::time_point;
    /// Stations that have a turn to take and that one thread has claimed.
    using Claims = std::vector<Station*>;

    /// A thread outside the pool, with the stations that only it serves.
    struct Lane {
        std::vector<Station*> stations;
        std::deque<Station*> ready;
        std::condition_variable changed;
        std::thread thread;
        bool is_urgent = false;
    };

    /// The scheduler's own notes on a station.
    struct Posting {
        Lane* lane = nullptr;  ///< Null in the pool
        bool claimed = false;
    };

    void assign_lanes();
    void start();
    void start_nodes();
    void serve(Lane& lane);
    void work(Station& woken);
    bool stand_by(Lock& lock, Claims& claims);
    void supervise(Lock& lock);
    Instant keep_time(const std::vector<Station*>& stations);
    Instant enforce_halt();

    void take_turn(Station& station, Turn turn, Lock& lock, Claims& claims);
    void take_next_turn(Station& station, Lock& lock, Claims& claims);
    void settle(Station& station, Claims& claims);
    void consider(Station& station, Claims& claims);
    void release_leaders(const Station& station, Claims& claims);
    bool is_brief_in_pool(const Station& station) const;
    void hand_over(Claims& claims);
    void halt();
    void abandon(Station& station);
    void read_clock();

    Commons commons_;
    const bool live_;
    const std::chrono::system_clock::time_point began_ = std::chrono::system_clock::now();
    std::deque<Station> stations_;
    std::optional<Horizons> horizons_;
    std::vector<Posting> postings_;
    std::deque<Lane> lanes_;
    std::vector<Station*> pooled_;
    std::vector<Station*> unsettled_;
    std::optional<Workers> workers_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Time wall_{};  ///< The live clock, when last read
    std::size_t unfinished_;
    std::size_t woken_ = 0;  ///< Stations handed to the pool that no worker has reached yet
    std::size_t working_ = 0;
    Claims* standing_by_ = nullptr;  ///< Those of the worker that waits on `called_`
    std::condition_variable called_;
    Instant halted_at_{};
    bool starting_ = true;
    bool open_ = false;
    bool reached_running_ = false;
    bool interrupted_ = false;
    bool abandoned_ = false;
    bool named_laggards_ = false;
    std::optional<Time> ended_at_;
};

}  // namespace wrasse
