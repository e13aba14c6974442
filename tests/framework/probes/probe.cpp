/// Nodes that can be told to behave, and misbehave, in each way that the runtime must handle.
#include "token.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/hosting/hash.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include <fstream>
#include <random>
#include <thread>

namespace probe {

using namespace wrasse;

[[noreturn]] static void hang() {
    for (;;) std::this_thread::sleep_for(1h);
}

struct Counter : Source {
    enum class Trouble { none, fails_to_start, hangs_in_start, fails, hangs, waits };

    Output<Token> out{this, "out", "0, 1, 2 and so on"};
    Param<std::uint64_t> count{this, "count", 10, "How many observations to make"};
    Param<double> period{this, "period", 1.0, above(0), "Seconds between them"};
    Param<std::vector<double>> times{this, "times", {}, "Their times, in place of a count and a period"};
    Param<double> loss{this, "loss", 0.0, between(0, 1), "The share that is not sent"};
    Param<std::uint32_t> bytes{this, "bytes", 0, "Of payload"};
    Param<Pace> kind{this, "pace", Pace::computed, one_of({"computed", "blocking", "live"}), "See wrasse::Pace"};
    Param<Trouble> trouble{this, "trouble", Trouble::none,
                           one_of({"none", "fails_to_start", "hangs_in_start", "fails", "hangs", "waits"}),
                           "What it does in start(), or in place of finishing"};

    std::mt19937_64 random;
    std::uint64_t made = 0;

    Pace pace() const override { return *kind; }

    void start() override {
        random.seed(seed());
        if (*trouble == Trouble::fails_to_start) throw std::runtime_error{"no such camera"};
        if (*trouble != Trouble::hangs_in_start) return;
        note("hanging");
        hang();
    }

    void produce() override {
        if (made == (times->empty() ? *count : times->size())) return run_out();
        Buffer<std::uint8_t> payload = allocate<std::uint8_t>(*bytes);
        std::ranges::fill(payload, 7);
        const Time time =
            times->empty() ? from_seconds(*period) * static_cast<std::int64_t>(made) : from_seconds((*times)[made]);
        if (!std::bernoulli_distribution{*loss}(random)) out.send({made, 0, std::move(payload)}, time);
        ++made;
    }

    void run_out() {
        if (*trouble == Trouble::none) return finish();
        if (*trouble == Trouble::fails) throw std::runtime_error{"the cable is cut"};
        note("hanging");
        if (*trouble == Trouble::hangs) hang();
        while (!stopping()) std::this_thread::sleep_for(10ms);
    }
};
WRASSE_NODE(Counter, "probe.counter", "Counts");

struct Relay : Node {
    Input<Token> in{this, "in", "Tokens"};
    Output<Token> out{this, "out", "The same tokens"};
    Param<std::uint64_t> add{this, "add", 0, "To each value", adjustable};
    Param<std::uint32_t> copies{this, "copies", 1, "Of each token"};
    Param<std::int64_t> fail_at{this, "fail_at", -1, "The value at which it throws"};
    Param<std::int64_t> finish_at{this, "finish_at", -1, "The token, counted from 0, at which it finishes"};
    Param<std::uint64_t> fail_every{this, "fail_every", 0, "It throws at each multiple of this, unless that is 0"};
    Param<bool> fails_to_start{this, "fails_to_start", false, "Whether start() throws"};
    Param<bool> hangs_in_start{this, "hangs_in_start", false, "Whether start() never returns"};
    Param<bool> stall{this, "stall", false, "Whether its first call lasts until the run is stopping"};
    Param<Path> file{this, "file", "", "Written at the stop, in the run's folder"};

    std::uint64_t seen = 0;
    std::uint64_t disorder = 0;
    std::uint64_t next = 0;

    void start() override {
        if (*fails_to_start) throw std::runtime_error{"no such model"};
        if (!*hangs_in_start) return;
        note("hanging");
        hang();
    }

    void adjusted() override {
        if (*add == 13) throw std::runtime_error{"that is unlucky"};
    }

    Bytes save() const override { return cdr::encode(Token{seen}); }
    void restore(std::span<const std::byte> state) override { seen = cdr::decode<Token>(state).value; }

    void process() override {
        if (static_cast<std::int64_t>(in->value) == *fail_at || (*fail_every > 0 && in->value % *fail_every == 0)) {
            throw std::runtime_error{"a bad token"};
        }
        if (static_cast<std::int64_t>(seen) == *finish_at) finish();
        while (*stall && !stopping()) std::this_thread::sleep_for(1ms);
        ++seen;
        disorder += in->value < next;
        next = in->value + 1;
        for (std::uint32_t copy = 0; copy < *copies; ++copy) out.send({in->value + *add, in->hops, in->payload});
    }

    void stop() override {
        metric("seen", static_cast<double>(seen));
        metric("disorder", static_cast<double>(disorder));
        if (!file->empty()) std::ofstream{run_folder() / file->filename()} << seen;
    }
};
WRASSE_NODE(Relay, "probe.relay", "Passes tokens on");

struct Observer : Relay {
    static constexpr Role role = Role::observer;
};
WRASSE_NODE(Observer, "probe.observer", "A relay that only watches");

struct Supervisor : Relay {
    static constexpr Role role = Role::supervisor;

    Param<bool> armed{this, "armed", false, "Until then it passes nothing on", adjustable};
    Param<double> arm_after{this, "arm_after_s", 0.0, "Unused", adjustable};
    Param<double> arm_at_depth{this, "arm_at_depth", 0.0, "Unused", adjustable};

    void process() override {
        if (*armed) Relay::process();
    }
};
WRASSE_NODE(Supervisor, "probe.supervisor", "A relay that guards the actuators");

/// Its ports stand in another order than a relay's.
struct Stranger : Node {
    Latest<Speed> speed{this, "speed", 1s, "Unused", optional};
    Input<Token> in{this, "in", "Tokens"};
    Output<Speed> other{this, "other", "Of another type"};
    Output<Token> out{this, "out", "Each value, and a million"};
    Param<bool> wavers{this, "wavers", false, "Whether it adds the machine's time, which no replay can repeat"};
    Param<Path> reads{this, "reads", "", "A file with a number to add, which it then overwrites"};

    std::uint64_t added = 0;

    void start() override { std::ifstream{*reads} >> added; }
    void process() override {
        const auto time = *wavers && in->value >= 3 ? std::chrono::steady_clock::now().time_since_epoch().count() : 0;
        other.send({1});
        out.send({in->value + 1'000'000 + added + time});
    }
    void stop() override { std::ofstream{*reads} << added + 1; }
};
WRASSE_NODE(Stranger, "probe.stranger", "A relay of another make");

struct Driver : Node {
    static constexpr Role role = Role::actuator;

    Input<Speed> speed{this, "speed", "Commands"};
    Output<Token> out{this, "out", "A sensor"};
    Output<Speed> other{this, "other", "Another"};
};
WRASSE_NODE(Driver, "probe.driver", "Has the ports of a vehicle");

struct Actuator : Relay {
    static constexpr Role role = Role::actuator;
};
WRASSE_NODE(Actuator, "probe.actuator", "A relay that moves the vehicle");

/// What it sends depends on every event that it has had, and on their order.
struct Mixer : Node {
    Input<Token> a{this, "a", "A trigger", optional};
    Input<Token> b{this, "b", "Another", optional};
    Matched<Token> left{this, "left", "Matched", optional};
    Matched<Token> right{this, "right", "With this", optional};
    Latest<Token> latest{this, "latest", 2s, "A latest value", optional};
    Output<Token> out{this, "out", "A hash of all so far"};
    Param<double> period{this, "period", 0.0, at_least(0), "Of the timer; 0 for none"};
    Param<std::uint32_t> slices{this, "slices", 0, "Of idle work for each message"};
    Param<std::uint32_t> max_hops{this, "max_hops", 6, "After which a token goes no further"};
    Param<double> loss{this, "loss", 0.0, between(0, 1), "The share of events that send nothing"};

    hosting::Hash history;

    void start() override {
        history.add(seed());
        set_timer(from_seconds(*period));
        set_idle(*slices);
    }

    void process() override {
        std::uint32_t hops = 0;
        for (const auto* input : std::initializer_list<const detail::Inlet<Token>*>{&a, &b, &left, &right, &latest}) {
            history.add(*input ? (*input)->value + input->time().count() : 0);
            if (*input && input != &latest) hops = std::max(hops, (*input)->hops);
        }
        history.add(now().count());
        const bool is_lost = static_cast<double>(history.value() % 1000) < 1000 * *loss;
        if (hops < *max_hops && !is_lost) out.send({history.value(), hops + 1});
    }

    void tick() override { process(); }
    bool idle() override { return history.add("idle").value() % 16 != 0 || *slices > 3; }
    void stop() override {
        out.send({history.add(now().count()).value(), *max_hops});
        metric("history", static_cast<double>(history.value() >> 16));
    }
};
WRASSE_NODE(Mixer, "probe.mixer", "Has every kind of input");

struct Controller : Mixer {
    static constexpr bool control = true;
};
WRASSE_NODE(Controller, "probe.controller", "A mixer on the control thread");

struct Options : Node {
    enum class Colour { red, green };

    Input<Speed> speed{this, "speed", "Of another type", optional};
    Param<std::string> name{this, "name", required, "Text"};
    Param<bool> flag{this, "flag", false, "A flag"};
    Param<int> low{this, "low", 1, between(0, 9), "Not above high"};
    Param<int> high{this, "high", 5, between(0, 9), "Not below low"};
    Param<double> gain{this, "gain", 1.5, above(0), "A real"};
    Param<Colour> colour{this, "colour", Colour::red, one_of({"red", "green"}), "A choice"};
    Param<std::vector<double>> list{this, "list", {1, 2}, at_least(0), "A list"};
    Param<Path> file{this, "file", "", "A path"};

    void check() const override {
        if (*low > *high) throw std::runtime_error{"low is above high"};
    }
};
WRASSE_NODE(Options, "probe.options", "Has every kind of parameter");

}  // namespace probe
