#include "runtime/scheduler.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

namespace wrasse {
namespace {

using namespace std::chrono_literals;

/// After a halt, how long a source or a starting node may take to notice it.
constexpr auto patience = 1s;
/// After a halt, when to tell the user which nodes are still busy.
constexpr auto long_wait = 3s;
constexpr int max_burst = 256;

/// Puts this thread ahead of every ordinary one, where the system allows that, but not the threads that it starts.
void raise_priority() {
    constexpr sched_param below_interrupt_handlers{40};
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &below_interrupt_handlers);
}

bool is_actuator(const Station& station) { return station.node().declared().role == WRASSE_ACTUATOR; }

}  // namespace

Scheduler::Scheduler(Graph graph, RunOptions options)
    : commons_{std::move(graph), std::move(options)},
      live_{commons_.clock == Clock::live},
      postings_(commons_.graph.nodes.size()),
      unfinished_{postings_.size()} {
    for (std::size_t index = 0; index < postings_.size(); ++index) stations_.emplace_back(index, commons_);
    Station::link(stations_);
    if (!live_) horizons_.emplace(stations_);
    assign_lanes();
    commons_.settled = [this] {
        return live_ ? forever : std::ranges::min_element(stations_, {}, &Station::horizon)->horizon;
    };
}

void Scheduler::assign_lanes() {
    Lane* control = nullptr;
    for (Station& station : stations_) {
        const GraphNode& node = station.node();
        Lane*& lane = postings_[station.index()].lane;
        // A child that hangs holds its thread until the deadline.
        if ((live_ && node.containment.isolate) || (node.is_source() && (live_ || node.pace != WRASSE_COMPUTED))) {
            lane = &lanes_.emplace_back();
        } else if (live_ && node.is_control()) {
            lane = control = control != nullptr ? control : &lanes_.emplace_back();
            lane->is_urgent = true;
        }
        (lane != nullptr ? lane->stations : pooled_).push_back(&station);
    }
}

// ---- The caller's thread

void Scheduler::start() {
    std::thread starter{[self = shared_from_this()] { self->start_nodes(); }};
    Lock lock{mutex_};
    while (starting_) {
        const Instant deadline = enforce_halt();
        if (starting_) changed_.wait_until(lock, deadline);
    }
    for (Station& station : stations_) {
        if (!station.started() && !station.finished()) abandon(station);
    }
    reached_running_ = !commons_.halting;
    lock.unlock();
    abandoned_ ? starter.detach() : starter.join();
}

void Scheduler::run() {
    start();
    workers_.emplace(commons_.threads, stations_.size(), [this](std::size_t index) { work(stations_[index]); });
    Lock lock{mutex_};
    for (Lane& lane : lanes_) lane.thread = std::thread{[self = shared_from_this(), &lane] { self->serve(lane); }};
    commons_.origin = std::chrono::steady_clock::now();
    open_ = true;
    Claims claims;
    for (Station& station : stations_) settle(station, claims);
    hand_over(claims);

    supervise(lock);
    ended_at_ = commons_.wall();
    called_.notify_one();
    for (Lane& lane : lanes_) {
        if (lane.stations.front()->performing() != Turn::none) lane.thread.detach();
    }
    lock.unlock();
    for (Lane& lane : lanes_) {
        if (lane.thread.joinable()) lane.thread.join();
    }
    workers_.reset();
}

void Scheduler::supervise(Lock& lock) {
    const Time duration = commons_.options.duration;
    while (unfinished_ > 0) {
        Instant wake = keep_time(pooled_);
        if (live_ && duration != forever && !commons_.halting) {
            if (wall_ >= duration) halt();
            wake = std::min(wake, commons_.origin.load() + duration);
        }
        wake = std::min(wake, enforce_halt());
        if (unfinished_ > 0) changed_.wait_until(lock, wake);
    }
}

/// Readies those of `stations` whose live timers are due. Returns when the next one will be.
Scheduler::Instant Scheduler::keep_time(const std::vector<Station*>& stations) {
    if (!live_) return Instant::max();
    read_clock();
    Claims claims;
    Time next = forever;
    for (Station* station : stations) {
        if (station->next_tick() <= wall_) {
            consider(*station, claims);
        } else {
            next = std::min(next, station->next_tick());
        }
    }
    hand_over(claims);
    return Instant{later(commons_.origin.load().time_since_epoch(), next)};
}

/// Gives up on nodes that wait for the world and ignore a halt. Returns when to look again.
Scheduler::Instant Scheduler::enforce_halt() {
    if (!commons_.halting) return Instant::max();
    const Instant now = std::chrono::steady_clock::now();
    if (now < halted_at_ + patience) return halted_at_ + patience;
    const bool name_laggards = now >= halted_at_ + long_wait && !std::exchange(named_laggards_, true);
    for (Station& station : stations_) {
        const Turn::Kind turn = station.performing();
        if (turn == Turn::none || station.finished()) continue;
        const auto warn = [&](const char* text) {
            commons_.journal.add({Notice::Level::warning, station.node().path, station.progress().reached, text});
        };
        if (turn == Turn::start || (turn == Turn::produce && postings_[station.index()].lane != nullptr)) {
            warn("it does not answer, so the run ends without it");
            abandoned_ = true;
            starting_ = false;
            abandon(station);
        } else if (name_laggards) {
            warn("the run is waiting for it to finish");
        }
    }
    return named_laggards_ ? Instant::max() : halted_at_ + long_wait;
}

// ---- The threads that call nodes

/// Sources come early in the graph's order, so a missing input shows before any output is opened. Actuators go last.
void Scheduler::start_nodes() {
    Lock lock{mutex_};
    Claims claims;
    for (const bool actuators : {false, true}) {
        for (Station& station : stations_) {
            if (commons_.halting || is_actuator(station) != actuators) continue;
            take_turn(station, {Turn::start, Time{}}, lock, claims);
        }
    }
    starting_ = false;
    changed_.notify_all();
}

void Scheduler::serve(Lane& lane) {
    if (lane.is_urgent) raise_priority();
    Lock lock{mutex_};
    Claims claims;
    while (!std::ranges::all_of(lane.stations, &Station::finished)) {
        const Instant wake = keep_time(lane.stations);
        if (lane.ready.empty()) {
            lane.changed.wait_until(lock, wake);
            continue;
        }
        Station& station = *lane.ready.front();
        lane.ready.pop_front();
        take_next_turn(station, lock, claims);
        hand_over(claims);
    }
}

/// A worker follows its messages downstream, while they are in its cache, and hands other ready stations to the pool.
void Scheduler::work(Station& woken) {
    Lock lock{mutex_};
    --woken_;
    ++working_;
    read_clock();
    Claims claims{&woken};
    while (!claims.empty() || stand_by(lock, claims)) {
        Station& station = *claims.back();
        claims.pop_back();
        take_next_turn(station, lock, claims);
        if (live_ && woken_ > 0) hand_over(claims);  // Others have waited longer.
    }
    --working_;
}

/// A worker that goes back to TBB spins for half a millisecond before it sleeps, which at a sensor's rate drains a
/// vehicle's battery for nothing. So on the live clock the last one sleeps here. Returns whether it was given a
/// station.
bool Scheduler::stand_by(Lock& lock, Claims& claims) {
    if (!live_ || working_ > 1 || woken_ > 0) return false;
    standing_by_ = &claims;
    called_.wait(lock, [&] { return !claims.empty() || unfinished_ == 0; });
    if (standing_by_ == &claims) standing_by_ = nullptr;
    read_clock();
    return !claims.empty();
}

void Scheduler::take_next_turn(Station& station, Lock& lock, Claims& claims) {
    // Settling costs more than a brief call does, so in the pool it is done once for a burst of them.
    for (int taken = 1; const Turn turn = station.next(wall_); ++taken) {
        take_turn(station, turn, lock, claims);
        if (taken == max_burst || !is_brief_in_pool(station)) break;
    }
    postings_[station.index()].claimed = false;
    settle(station, claims);
}

void Scheduler::take_turn(Station& station, Turn turn, Lock& lock, Claims& claims) {
    Lane* lane = postings_[station.index()].lane;
    const Time tick = station.next_tick();
    if (!station.begin(turn, wall_)) return;
    // A brief node's senders wait for the end of its burst, or each of its calls would wake their threads.
    const bool is_brief = is_brief_in_pool(station);
    if (!is_brief) release_leaders(station, claims);
    if (!is_brief || live_) hand_over(claims);

    lock.unlock();
    station.perform();
    lock.lock();
    read_clock();
    if (live_ && turn.kind == Turn::produce && wall_ < station.release_time()) {  // A recording keeps its own pace.
        const Instant release = commons_.origin.load() + station.release_time();
        if (lane->changed.wait_until(lock, release, [&] { return commons_.halting.load(); })) station.withhold();
        read_clock();
    }
    if (station.finished()) return;  // It was abandoned meanwhile.

    station.conclude(wall_);
    if (live_ && lane == nullptr && station.next_tick() != tick) changed_.notify_all();
    if (station.failed() && station.node().declared().role != WRASSE_OBSERVER) halt();
    if (station.finished() && --unfinished_ == 0) changed_.notify_all();
}

// ---- Under the lock

/// Claims every station that a change at `station` may have given a turn: its followers last, to be served first.
void Scheduler::settle(Station& station, Claims& claims) {
    if (horizons_) horizons_->update(station, [&](Station& follower) { unsettled_.push_back(&follower); });
    release_leaders(station, claims);
    consider(station, claims);
    for (Station* follower : station.followers()) consider(*follower, claims);
    for (Station* follower : unsettled_) consider(*follower, claims);
    unsettled_.clear();
}

void Scheduler::release_leaders(const Station& station, Claims& claims) {
    for (Station* leader : station.leaders()) {
        if (leader->held_back()) consider(*leader, claims);
    }
}

bool Scheduler::is_brief_in_pool(const Station& station) const {
    return station.is_brief() && postings_[station.index()].lane == nullptr;
}

void Scheduler::consider(Station& station, Claims& claims) {
    Posting& posting = postings_[station.index()];
    if (posting.claimed || !open_ || !station.next(wall_)) return;
    posting.claimed = true;
    if (posting.lane == nullptr) return claims.push_back(&station);
    posting.lane->ready.push_back(&station);
    posting.lane->changed.notify_one();
}

void Scheduler::hand_over(Claims& claims) {
    if (standing_by_ != nullptr && !claims.empty()) {
        std::exchange(standing_by_, nullptr)->push_back(claims.back());
        claims.pop_back();
        called_.notify_one();
    }
    for (const Station* station : claims) workers_->wake(station->index());
    woken_ += claims.size();
    claims.clear();
}

/// Nothing new enters the graph and the vehicle stops at once. The other nodes finish what is on its way to them.
void Scheduler::halt() {
    if (commons_.halting.exchange(true)) return;
    halted_at_ = std::chrono::steady_clock::now();
    Claims claims;
    for (Station& station : stations_) {
        if (!station.node().is_source() && !station.runs_free() && !is_actuator(station)) continue;
        station.request_stop();
        consider(station, claims);
    }
    hand_over(claims);
    for (Lane& lane : lanes_) lane.changed.notify_one();
    changed_.notify_all();
}

void Scheduler::abandon(Station& station) {
    read_clock();
    station.abandon(wall_);
    --unfinished_;
    Claims claims;
    settle(station, claims);
    hand_over(claims);
}

void Scheduler::read_clock() {
    if (live_) wall_ = commons_.wall();
}

// ---- From outside

void Scheduler::interrupt() {
    const Lock lock{mutex_};
    if (unfinished_ == 0) return;
    interrupted_ = true;
    halt();
}

void Scheduler::request(std::size_t node, std::shared_ptr<Change> change) {
    const Lock lock{mutex_};
    read_clock();
    stations_[node].request(std::move(change));
    Claims claims;
    consider(stations_[node], claims);
    hand_over(claims);
}

void Scheduler::nudge(std::size_t node) {
    const Lock lock{mutex_};
    read_clock();
    stations_[node].nudge(wall_);
    Claims claims;
    consider(stations_[node], claims);
    hand_over(claims);
}

void Scheduler::withdraw(std::size_t node, const Change& change, const std::string& cause) {
    const Lock lock{mutex_};
    stations_[node].withdraw(change, cause);
}

void Scheduler::admit(Audience& audience) {
    const Lock lock{mutex_};
    for (const Station& station : stations_) {
        if (const Deed newest = station.recall(); !newest.sent.empty()) audience.hear(newest);
    }
    commons_.audience.push_back(&audience);
}

void Scheduler::dismiss(Audience& audience) {
    const Lock lock{mutex_};
    std::erase(commons_.audience, &audience);
}

std::shared_ptr<const GraphNode> Scheduler::occupant(std::size_t node) const {
    const Lock lock{mutex_};
    return stations_[node].occupant();
}

Progress Scheduler::progress() const {
    Progress whole{live_ ? commons_.wall() : Time{}, Time{}};
    for (const Station& station : stations_) {
        const Progress part = station.progress();
        if (!live_) whole.reached = std::max(whole.reached, part.reached);
        if (part.expected != forever) whole.expected = std::max(whole.expected, part.expected);
    }
    whole.expected = std::min(whole.expected == Time{} ? forever : whole.expected, commons_.options.duration);
    return whole;
}

Snapshot Scheduler::snapshot() const {
    using Status = Snapshot::Status;
    std::vector<Notice> notices = commons_.journal.notices();
    const Lock lock{mutex_};
    const Time wall = ended_at_.value_or(commons_.wall());
    Snapshot snapshot{.status = unfinished_ > 0 ? Status::running : Status::finished,
                      .clock = commons_.clock,
                      .threads = commons_.threads,
                      .began = began_,
                      .graph_time = live_ ? wall : progress().reached,
                      .wall_time = wall,
                      .reached_running = reached_running_,
                      .is_halting = commons_.halting,
                      .abandoned = abandoned_,
                      .notices = std::move(notices)};
    for (const Station& station : stations_) snapshot.nodes.push_back(station.statistics());
    if (interrupted_) snapshot.status = Status::interrupted;
    const bool goes_on = unfinished_ > 0 && !commons_.halting;  // As it does after an observer's failure.
    if (!goes_on && std::ranges::any_of(stations_, &Station::failed)) snapshot.status = Status::failed;
    return snapshot;
}

}  // namespace wrasse
