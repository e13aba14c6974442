/// Stands in for the run around one performer.
#pragma once

#include "cargo.hpp"
#include "host/catalogue.hpp"
#include "isolation/child_performer.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

#include <atomic>
#include <map>
#include <mutex>

namespace wrasse::testing {

using namespace std::chrono_literals;

inline std::filesystem::path suspects_file() { return build_folder() / "tests/suspects/suspects.so"; }

inline NodeType suspect(const std::string& name, const std::filesystem::path& file = suspects_file()) {
    return Catalogue{{file}}.load("suspect." + name);
}

/// Unless a test is about the deadline, it is too long for a loaded machine to reach.
inline Confinement confinement(Time deadline = 1min, std::uint64_t megabytes = 0) {
    return {build_folder() / "bin/wrasse", deadline, megabytes << 20};
}

inline hosting::Packet packet_of(const Cargo& cargo, Time time = {}) {
    return {hosting::Layout::of(type_of<Cargo>()), &cargo, time};
}

inline const Cargo& cargo_in(const hosting::Packet& packet) { return *static_cast<const Cargo*>(packet.data()); }

class Stage final : hosting::Surroundings {
public:
    /// In this process, if there is no confinement.
    Stage(NodeType type, const std::optional<Confinement>& confined, std::uint64_t seed = 0) : type_{std::move(type)} {
        const hosting::Placement placement{"deck/hand", "/run", seed, 5, 3, {1, 1}, {1, 0}};
        node = confined ? perform_in_child(type_, placement, *this, *confined)
                        : perform_here(*type_.declared, placement, *this);
    }
    ~Stage() { node.reset(); }

    wrasse_status set(const std::string& param, const hosting::Setting& value) {
        return node->set(*hosting::index_of(hosting::params(*type_.declared), param), value, clock);
    }
    wrasse_status start() {
        node->signal(WRASSE_CHECK, clock);
        return node->signal(WRASSE_START, clock);
    }
    wrasse_status offer(wrasse_event_kind kind, const std::vector<hosting::Packet>& packets) {
        std::vector<wrasse_message> messages;
        messages.reserve(packets.size());
        for (const hosting::Packet& packet : packets) {
            messages.push_back(packet ? wrasse_message{packet.data(), packet.time().count()} : wrasse_message{});
        }
        return node->dispatch({kind, 0, clock.load().count(), messages.data(), nullptr, nullptr, 0}, packets);
    }
    wrasse_status feed(const Cargo& cargo = {}) { return offer(WRASSE_MESSAGE, {packet_of(cargo)}); }

    /// All that the node has told the run, a line at a time.
    std::string heard() const {
        const std::scoped_lock lock{mutex_};
        return heard_;
    }
    double measured(const std::string& name) const {
        const std::scoped_lock lock{mutex_};
        return metrics_.contains(name) ? metrics_.at(name) : 0;
    }
    pid_t pid() const { return static_cast<pid_t>(measured("pid")); }

    Time now() const override {
        return clock.load() + std::max<Time>(0s, std::chrono::steady_clock::now() - runs_from.load());
    }

    std::atomic<Time> clock{};
    std::atomic<std::chrono::steady_clock::time_point> runs_from = std::chrono::steady_clock::time_point::max();
    std::atomic<bool> halting = false;
    std::unique_ptr<Performer> node;

private:
    bool stopping() const override { return halting; }
    std::string run_record() const override { return std::string(100'000, 'r') + std::to_string(now().count()); }
    void expect_end(Time time) override { hear(fmt::format("end {}", time.count())); }
    void log(wrasse_log_level level, std::string_view text) override {
        hear(fmt::format("{} {}", level == WRASSE_NOTE ? "note" : "warning", text.substr(0, 100)));
    }
    void metric(std::string_view name, double value) override {
        if (name == "luck") hear(fmt::format("luck {}", value));
        const std::scoped_lock lock{mutex_};
        metrics_[std::string{name}] = value;
    }
    void hear(const std::string& line) {
        const std::scoped_lock lock{mutex_};
        heard_ += line + '\n';
    }

    NodeType type_;
    mutable std::mutex mutex_;
    std::string heard_;
    std::map<std::string, double> metrics_;
};

}  // namespace wrasse::testing
