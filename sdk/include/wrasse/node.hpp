/// The base of every node. A plugin includes this and the messages that it uses.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/message.hpp>
#include <wrasse/param.hpp>
#include <wrasse/ports.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace wrasse {

using namespace std::chrono_literals;

/// See wrasse_role.
enum class Role { ordinary, observer, supervisor, actuator };
/// See wrasse_pace.
enum class Pace { computed, blocking, live };

using Bytes = std::vector<std::byte>;

/// Declare ports, then parameters, then state; override the events that matter; export it with WRASSE_NODE.
///
/// Events never overlap. An exception from any of them fails the node, with its text as the cause. The constructor also
/// runs when a node is only being described, so files, devices and threads wait for start().
class Node : public detail::Wiring {
public:
    // Nested, so that a node in any namespace can name them without a prefix.
    template <class T>
    using Input = wrasse::Input<T>;
    template <class T>
    using Matched = wrasse::Matched<T>;
    template <class T>
    using Latest = wrasse::Latest<T>;
    template <class T>
    using Output = wrasse::Output<T>;
    template <class T>
    using Param = wrasse::Param<T>;

    /// Declare this again to take another role.
    static constexpr Role role = Role::ordinary;
    /// Declare this again as true to run on the thread reserved for control, where events must be brief.
    static constexpr bool control = false;

    virtual ~Node() = default;

    /// Throws if the parameters contradict one another or the connections. Runs in `wrasse check`, so it opens nothing.
    virtual void check() const {}
    /// May depend on the parameters.
    virtual Pace pace() const { return Pace::computed; }
    virtual void start() {}
    /// An Input, or the Matched inputs, have messages.
    virtual void process() {}
    /// The period given to set_timer() has passed.
    virtual void tick() {}
    /// Does about a millisecond of the work asked for with set_idle(). Returns whether any is left.
    virtual bool idle() { return false; }
    /// An adjustable parameter has changed.
    virtual void adjusted() {}
    /// All that a successor needs to carry on. wrasse::cdr::encode() turns any message struct into bytes.
    virtual Bytes save() const { return {}; }
    /// Follows start().
    virtual void restore(std::span<const std::byte> /*state*/) {}
    /// Flushes and closes. Runs once if start() succeeded, even after a failure, and may still send.
    virtual void stop() {}

protected:
    /// Of the observation being handled; in other events, the clock's.
    Time observed() const { return Time{event().time}; }
    Time now() const { return Time{host().now(&host())}; }
    /// This node's own.
    std::uint64_t seed() const { return host().seed; }
    /// The value of `--seed`, for what several nodes must agree on.
    std::uint64_t run_seed() const { return host().run_seed; }
    /// The most threads that the whole run may keep busy. TBB, and libraries that run on it, are held to it already.
    int thread_budget() const { return static_cast<int>(host().threads); }
    /// This node's path in the graph, such as "explore/summary".
    std::string node_path() const { return host().path; }
    Path run_folder() const { return host().folder; }
    /// The text of run.json as it stands.
    std::string run_record() const { return host().run_record(&host()); }
    /// Whether the run wants to end. A node that waits asks at least every 100 ms.
    bool stopping() const { return host().stopping(&host()) != 0; }

    /// Uninitialised memory, aligned to 64 bytes, to fill and then move into a message.
    template <class T>
    Buffer<T> allocate(std::size_t count) const {
        if (count > SIZE_MAX / sizeof(T)) throw std::bad_array_new_length{};
        wrasse_array raw = host().allocate(&host(), count * sizeof(T));
        if (raw.owner == nullptr) throw std::bad_alloc{};
        raw.size = count;
        return Buffer<T>{Array<T>::adopt(raw)};
    }

    /// Calls tick() each `period` from now on. Zero cancels.
    void set_timer(Time period) const { host().set_timer(&host(), period.count()); }
    /// Calls idle() after each process(): `slices` times on the stepped clock, as often as fits on the live one.
    void set_idle(std::uint32_t slices) const { host().set_idle(&host(), slices); }
    /// Ends this node after the present event.
    void finish() { finished_ = true; }
    /// Gives the progress bar the time at which this node expects to finish.
    void expect_end(Time time) const { host().expect_end(&host(), time.count()); }

    void note(const std::string& text) const { host().log(&host(), WRASSE_NOTE, text.c_str()); }
    void warn(const std::string& text) const { host().log(&host(), WRASSE_WARNING, text.c_str()); }
    /// Sets NODE.`name` in metrics.json.
    void metric(const std::string& name, double value) const { host().metric(&host(), name.c_str(), value); }

private:
    template <class>
    friend struct detail::Adapter;

    bool finished_ = false;
};

/// A node with no inputs, which brings observations into the graph.
class Source : public Node {
public:
    Pace pace() const override { return Pace::blocking; }
    /// Sends one observation, with its time, or calls finish(). May return with nothing, to be called again.
    virtual void produce() = 0;
};

}  // namespace wrasse

#include <wrasse/export.hpp>
