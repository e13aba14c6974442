/// Tests one node, through the same C interface as a graph, with no graph and no threads.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/hosting/setting.hpp>
#include <wrasse/message.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse {

using namespace std::chrono_literals;

/// The node starts at its first event. Anything that would fail it in a graph throws std::runtime_error here.
///
///     Harness node{"speed.from_surprise"};
///     node.set("gamma", 5.0).feed("surprise", Surprise{.q = 0.5});
///     EXPECT_EQ(node.last<Speed>("speed").v, 0.5);
class Harness {
public:
    /// Finds `type` among the nodes linked into this program, as wrasse_add_plugin_test() arranges.
    explicit Harness(const std::string& type, std::uint64_t seed = 0);
    ~Harness();

    /// After the start, only for adjustable parameters.
    Harness& set(std::string_view param, const hosting::Setting& value);
    /// Optional inputs count as connected once they are given a message or named here, before the start.
    Harness& connect(std::string_view input);
    Harness& start();

    /// Leaves a message on an input for the next event. One on a Latest input stays until it is too old.
    template <Message T>
    Harness& put(std::string_view input, const T& message, Time time = {}) {
        return put(input, type_of<T>(), &message, time);
    }
    /// Calls process() with the messages that were put, then gives the idle slices that the stepped clock would.
    Harness& process();
    /// put(), then process().
    template <Message T>
    Harness& feed(std::string_view input, const T& message, Time time = {}) {
        return put(input, message, time).process();
    }
    /// Moves the clock on, calling tick() whenever the timer is due.
    Harness& advance(Time duration);
    /// Calls a source's produce() until it finishes, at most `calls` times.
    Harness& produce(std::size_t calls = SIZE_MAX);
    /// Makes stopping() true. Another thread may call this.
    void interrupt();
    std::vector<std::byte> save();
    Harness& restore(std::span<const std::byte> state);
    Harness& stop();

    template <Message T>
    std::vector<T> sent(std::string_view output) const {
        std::vector<T> messages;
        for (const void* message : sent(output, type_of<T>())) messages.push_back(*static_cast<const T*>(message));
        return messages;
    }
    template <Message T>
    T last(std::string_view output) const {
        return *static_cast<const T*>(last(output, type_of<T>()));
    }
    std::vector<Time> times(std::string_view output) const;
    /// Forgets what was sent, so that a long test stays small.
    Harness& clear();

    bool finished() const;
    wrasse_pace pace();
    const std::map<std::string, double>& metrics() const;
    const std::vector<std::string>& warnings() const;
    /// The run's folder: temporary, and removed with the harness.
    const std::filesystem::path& folder() const;
    /// What the node's run_record() returns.
    Harness& set_run_record(std::string json);

private:
    Harness& put(std::string_view input, const wrasse_type& type, const void* message, Time time);
    std::vector<const void*> sent(std::string_view output, const wrasse_type& type) const;
    const void* last(std::string_view output, const wrasse_type& type) const;

    struct Bench;
    std::unique_ptr<Bench> bench_;
};

}  // namespace wrasse
