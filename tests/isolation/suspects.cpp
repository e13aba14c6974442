/// Nodes to isolate: one that uses all that a host offers, and others that go wrong on request.
#include "cargo.hpp"

#include <oneapi/tbb/global_control.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wrasse/cdr.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include <csignal>
#include <cstring>
#include <fstream>
#include <random>
#include <thread>

namespace {

using namespace wrasse;
using testing::Cargo;
using testing::Crate;

/// All that it is told shows in what it sends.
struct Versatile : Node {
    Input<Cargo> in{this, "in", "Cargo"};
    Latest<Cargo> latest{this, "latest", 1s, "Cargo", optional};
    Output<Cargo> out{this, "out", "What it knows"};
    Output<Cargo> passed{this, "passed", "Its inputs, unchanged"};
    Param<bool> flag{this, "flag", false, "Makes it blocking", adjustable};
    Param<int> whole{this, "whole", 0, "A number", adjustable};
    Param<double> real{this, "real", 0, "A number", adjustable};
    Param<std::string> text{this, "text", "", "Text", adjustable};
    Param<std::vector<double>> reals{this, "reals", {}, "Numbers", adjustable};

    Pace pace() const override { return *flag ? Pace::blocking : Pace::computed; }
    void start() override { random_.seed(seed() ^ run_seed()); }
    void process() override {
        kept_ = *in;
        passed.send(*in);
        act();
    }
    void tick() override { act(); }
    bool idle() override {
        act();
        return chance();
    }
    void adjusted() override { act(); }
    Bytes save() const override { return kept_.bytes.empty() ? Bytes{} : cdr::encode(kept_); }
    void restore(std::span<const std::byte> state) override {
        note(run_record());
        if (!state.empty()) kept_ = cdr::decode<Cargo>(state);
    }
    void stop() override { act(); }

private:
    bool chance() { return random_() % 4 == 0; }
    void act() {
        const auto number = [](auto value) { return static_cast<double>(value); };
        const Crate facts{node_path() + run_folder().string() + *text,
                          stopping(),
                          {number(*flag), number(*whole), *real, number(now().count()), number(observed().count()),
                           number(thread_budget()), number(latest.connected()), number(passed.connected())}};
        out.send({.bytes = kept_.bytes, .crates = {facts, Crate{chance() ? run_record() : "", true, *reals}}});
        out.send(kept_, observed() + 1ms);
        if (latest) passed.send(*latest, chance() ? observed() : latest.time());
        if (chance()) set_timer(Time{random_() % 3});
        if (chance()) set_idle(random_() % 3);
        if (chance()) expect_end(Time{random_()});
        if (chance()) note("a note");
        if (chance()) std::thread{[&] { warn("a warning from another thread"); }}.join();
        if (chance()) metric("luck", number(random_()));
        if (chance() && chance()) finish();
        if (chance() && chance()) throw std::runtime_error{"bad luck"};
    }

    std::mt19937 random_;
    Cargo kept_;
};

[[noreturn]] void eat_memory() {
    constexpr std::size_t bite = 1 << 20;
    for (int bites = 0; bites < 2000; ++bites) {  // Enough for any test, should the limit fail.
        std::memset(mmap(nullptr, bite, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, bite);
    }
    for (;;) pause();
}

/// Writes over what this process shares with its host.
[[noreturn]] void scribble(std::uint64_t seed) {
    std::mt19937_64 random{seed};
    for (;;) {
        std::ifstream maps{"/proc/self/maps"};
        for (std::string line; std::getline(maps, line);) {
            if (line.find("memfd:wrasse") == std::string::npos) continue;
            const std::uintptr_t address = std::stoull(line, nullptr, 16);
            auto* first = reinterpret_cast<volatile std::uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
            for (int count = 0; count < 20'000; ++count) first[random() % 4096] = random() % 3 == 0 ? random() : 0;
        }
    }
}

void commit(const std::string& fault, std::uint64_t seed) {
    constexpr rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGSEGV, SIG_DFL);  // A sanitiser would turn it into an exit.
    if (fault == "throw") throw std::runtime_error{"it was told to throw"};
    if (fault == "segfault") std::raise(SIGSEGV);
    if (fault == "abort") std::abort();
    if (fault == "exit") _exit(3);
    if (fault == "freeze") std::raise(SIGSTOP);
    if (fault == "eat") eat_memory();
    if (fault == "eat behind") std::thread{eat_memory}.detach();
    if (fault == "scribble") std::thread{scribble, seed}.detach();
    if (fault == "reserve" && mmap(nullptr, 1ULL << 34, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
        throw std::bad_alloc{};
    }
    if (fault == "shrink") {
        for (int descriptor = 3; descriptor < 10; ++descriptor) std::ignore = ftruncate(descriptor, 0);
    }
    if (fault == "babble") std::ignore = write(3, "?", 1);
    if (fault == "close") closefrom(3);
    if (fault == "fork" && fork() == 0) commit("sleep", seed);
    while (fault == "sleep" || fault == "close") pause();
}

/// Passes its input on, and commits `fault` at the next occasion, once.
template <class Load>
struct Faulty : Node {
    Input<Load> in{this, "in", "Anything"};
    Output<Load> out{this, "out", "A copy"};
    Param<std::string> fault{this, "fault", "", "What to do wrong", adjustable};
    Param<std::string> when{this, "when", "process", one_of({"start", "process", "stop", "destroy"}), "The occasion"};
    Param<bool> forgives{this, "forgives", false, "Whether a fault set before the start, as at a restart, is left out"};

    ~Faulty() override {
        if (*when == "destroy" && *fault == "sleep") pause();
        if (*when == "destroy") note("destroyed");
    }
    void start() override {
        metric("pid", getpid());
        metric("threads",
               static_cast<double>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)));
        if (!*forgives) pending_ = *fault;
        occasion("start");
    }
    void adjusted() override { pending_ = *fault; }
    void process() override {
        occasion("process");
        out.send(Load{*in});
    }
    void stop() override { occasion("stop"); }

private:
    void occasion(const std::string& name) {
        if (name != *when || pending_.empty()) return;
        note("about to " + pending_);
        while (pending_ == "chatter") metric("chatter", 1);
        commit(std::exchange(pending_, ""), seed());
    }

    std::string pending_;
};
using FaultyWithCargo = Faulty<Cargo>;
using FaultyWithSpeed = Faulty<Speed>;

/// Waits for a world in which nothing happens, while a thread of its own reports the time.
struct Watchman : Source {
    Output<Cargo> out{this, "out", "Nothing"};
    Param<bool> deaf{this, "deaf", false, "Whether it never asks if the run is stopping"};

    Pace pace() const override { return Pace::live; }
    void start() override {
        thread_ = std::jthread{[this](const std::stop_token& stop) {
            for (; !stop.stop_requested() && !stopping(); std::this_thread::sleep_for(2ms)) {
                metric("now", to_seconds(now()));
            }
        }};
    }
    void produce() override {
        while (*deaf || !stopping()) std::this_thread::sleep_for(2ms);
    }

private:
    std::jthread thread_;
};

}  // namespace

WRASSE_NODE(Versatile, "suspect.versatile");
WRASSE_NODE(FaultyWithCargo, "suspect.faulty");
WRASSE_NODE(FaultyWithSpeed, "suspect.speed");
WRASSE_NODE(Watchman, "suspect.watchman");
