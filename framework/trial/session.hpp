/// One node's life on a bench, fed with made-up messages.
#pragma once

#include "host/library.hpp"
#include "trial/child.hpp"

#include <wrasse/hosting/instance.hpp>

#include <atomic>
#include <chrono>
#include <optional>
#include <stdexcept>

namespace wrasse::trial {

/// A node type on trial, in the child's process.
struct Candidate {
    NodeType type;
    std::vector<hosting::Setting> params;
    const Logbook& logbook;
    Time patience;
    std::uint32_t threads = 1;
    std::vector<std::uint8_t> connected{};  ///< For each input

    const wrasse_node_type& declared() const { return *type.declared; }
    void disconnect_optional_inputs() {
        for (std::size_t index = 0; index < connected.size(); ++index)
            connected[index] = declared().inputs[index].optional == 0;
    }
};

/// The node failed in good order, as by throwing.
struct Refusal : std::runtime_error {
    Refusal(wrasse_event_kind failed, const std::string& cause);
    wrasse_event_kind event;
};

/// The node did what no host allows.
struct Breach : std::runtime_error {
    Breach(const std::string& text, const char* remedy) : std::runtime_error{text}, advice{remedy} {}
    const char* advice;
};

/// How a round departs from the ordinary.
struct Twist {
    std::optional<std::uint32_t> input{};
    std::function<hosting::Packet(Time)> make{};  ///< The message for `input`
    bool latest_is_stale = false;
    std::optional<Time> interval{};  ///< Since the last round
};

struct Sent {
    int round;
    std::uint32_t output;
    std::uint64_t digest;  ///< Of its time and its encoding
    bool holds_nan;

    bool operator==(const Sent&) const = default;
};

/// How far a session has come.
struct Position {
    Time time;
    int round;
    bool finished;
};

/// Each call throws Refusal or Breach.
class Session final : hosting::Surroundings {
public:
    /// Makes the node, sets its parameters and checks them.
    explicit Session(const Candidate& candidate);
    /// Stops the node if it still runs.
    ~Session();

    /// Never for an actuator.
    void start();
    /// Starts at `position`, and takes over `state` unless that is empty.
    void succeed(const Position& position, std::span<const std::byte> state);
    /// A message on each input, the idle work that they earn, and a tick of the timer; or one call of a source.
    void round(const Twist& twist = {});
    void rounds(int count);
    std::vector<std::byte> save();
    void stop();

    Position position() const { return {now_, round_, finished_}; }
    /// What the node has sent since this was last called.
    std::vector<Sent> take_sent() { return std::exchange(sent_, {}); }
    /// Whether its messages depend on the world outside: it is live, or it waited until it was told to stop.
    bool keeps_real_time() const { return pace_ == WRASSE_LIVE || stopping_; }
    /// Whether any message, tick or call to produce has reached it.
    bool was_called() const { return was_called_; }

private:
    using Stopwatch = std::chrono::steady_clock;

    Time now() const override { return now_; }
    bool stopping() const override;
    std::string run_record() const override { return R"({"nodes": {}})"; }
    void expect_end(Time /*time*/) override {}
    void log(wrasse_log_level /*level*/, std::string_view /*text*/) override {}
    void metric(std::string_view /*name*/, double /*value*/) override {}

    void deliver(wrasse_event_kind kind, const std::vector<hosting::Packet>& packets,
                 const std::function<bool(std::uint32_t)>& offers);
    wrasse_status dispatch(wrasse_event event);
    wrasse_status dispatch(wrasse_event_kind kind);
    void inspect(std::uint32_t output, const hosting::Packet& packet);

    const Candidate& candidate_;
    const wrasse_node_type& declared_;
    std::atomic<Time> now_{};
    std::atomic<Stopwatch::time_point> stop_at_{Stopwatch::time_point::max()};
    mutable std::atomic<bool> stopping_ = false;
    Time period_{};
    int round_ = 0;
    wrasse_pace pace_ = WRASSE_COMPUTED;
    bool running_ = false, finished_ = false, was_called_ = false, is_twisted_ = false;
    std::vector<Sent> sent_;
    std::optional<hosting::Instance> node_;
};

}  // namespace wrasse::trial
