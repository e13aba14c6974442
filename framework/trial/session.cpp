#include "trial/session.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>
#include <wrasse/hosting/hash.hpp>
#include <wrasse/specimens.hpp>

#include <algorithm>

namespace wrasse::trial {
namespace {

using namespace hosting;
using namespace std::chrono_literals;

constexpr std::uint32_t max_idle_slices = 16;
constexpr Time usual_interval = 100ms;
constexpr Time latest_time = std::chrono::years{10};

std::string method_of(std::uint32_t kind) {
    return std::array{"the setting of a parameter",
                      "check()",
                      "start()",
                      "restore()",
                      "produce()",
                      "process()",
                      "tick()",
                      "idle()",
                      "save()",
                      "stop()"}
        .at(kind);
}

std::string new_run_folder() {
    static int runs = 0;
    const std::filesystem::path folder = std::filesystem::absolute(fmt::format("run-{}", runs++));
    std::filesystem::create_directory(folder);
    return folder;
}

}  // namespace

Refusal::Refusal(wrasse_event_kind failed, const std::string& cause)
    : std::runtime_error{fmt::format("{} failed: {}", method_of(failed), cause)}, event{failed} {}

Session::Session(const Candidate& candidate) : candidate_{candidate}, declared_{candidate.declared()} {
    Placement placement{"node",
                        new_run_folder(),
                        1,
                        1,
                        candidate.threads,
                        candidate.connected,
                        std::vector<std::uint8_t>(declared_.output_count, 1)};

    candidate.logbook.enter("its constructor");
    try {
        node_.emplace(declared_, std::move(placement), static_cast<Surroundings&>(*this));
    } catch (const std::runtime_error& error) {
        throw Breach{error.what(), "A constructor runs for each node, and once more to describe the type."};
    }
    for (std::uint32_t index = 0; index < declared_.param_count; ++index) {
        const wrasse_value value = as_value(candidate.params[index]);
        dispatch({WRASSE_PARAM, index, 0, nullptr, &value, nullptr, 0});
    }
    dispatch(WRASSE_CHECK);
    pace_ = node_->pace();
}

Session::~Session() {
    if (running_) {
        candidate_.logbook.enter(method_of(WRASSE_STOP));
        stopping_ = true;
        node_->dispatch(WRASSE_STOP, now_);
    }
    candidate_.logbook.enter("its destructor");
}

void Session::start() {
    if (declared_.role == WRASSE_ACTUATOR) throw std::logic_error{"a trial must not start an actuator"};
    dispatch(WRASSE_START);
}

void Session::succeed(const Position& position, std::span<const std::byte> state) {
    now_ = position.time;
    round_ = position.round;
    start();
    if (!state.empty()) dispatch({WRASSE_RESTORE, 0, now().count(), nullptr, nullptr, state.data(), state.size()});
    finished_ |= position.finished;
    sent_.clear();
}

void Session::rounds(int count) {
    for (int done = 0; done < count; ++done) round();
}

void Session::round(const Twist& twist) {
    if (finished_ || stopping_) return;
    ++round_;
    is_twisted_ |= twist.input.has_value();
    if ((declared_.flags & WRASSE_SOURCE) != 0) {
        was_called_ = true;
        if (pace_ == WRASSE_LIVE) now_ = now() + usual_interval;
        dispatch(WRASSE_PRODUCE);
        return;
    }
    const bool has_timer = period_ > Time{} && period_ <= 24h;
    now_ = now() + twist.interval.value_or(has_timer ? period_ : usual_interval);
    const auto declared = inputs(declared_);
    std::vector<Packet> packets(declared.size());
    for (std::uint32_t index = 0; index < declared.size(); ++index) {
        const wrasse_input& input = declared[index];
        if (candidate_.connected[index] == 0 || (input.kind == WRASSE_LATEST && twist.latest_is_stale)) continue;
        packets[index] = twist.input == index ? twist.make(now_) : specimens::ordinary(*input.type, round_, now_);
    }

    const auto is_matched = [&](std::uint32_t index) { return declared[index].kind == WRASSE_MATCHED; };
    bool matched_were_sent = false;
    for (std::uint32_t index = 0; index < declared.size(); ++index) {
        if (!packets[index]) continue;
        if (declared[index].kind == WRASSE_TRIGGER) {
            deliver(WRASSE_MESSAGE, packets, [&](std::uint32_t other) { return other == index; });
        } else if (is_matched(index) && !std::exchange(matched_were_sent, true)) {
            deliver(WRASSE_MESSAGE, packets, is_matched);
        }
    }
    if (has_timer && period_ > Time{}) deliver(WRASSE_TIMER, packets, [](std::uint32_t) { return false; });
}

void Session::deliver(wrasse_event_kind kind, const std::vector<Packet>& packets,
                      const std::function<bool(std::uint32_t)>& offers) {
    if (finished_) return;
    std::vector<wrasse_message> messages(packets.size());
    for (std::uint32_t index = 0; index < packets.size(); ++index) {
        if (!packets[index] || (!offers(index) && declared_.inputs[index].kind != WRASSE_LATEST)) continue;
        messages[index] = {packets[index].data(), packets[index].time().count()};
    }
    was_called_ = true;
    wrasse_status status = dispatch({kind, 0, now().count(), messages.data(), nullptr, nullptr, 0});
    if (kind != WRASSE_MESSAGE) return;
    for (std::uint32_t slice = 0;
         status == WRASSE_OK && slice < std::min(node_->effects().idle_slices, max_idle_slices); ++slice) {
        status = dispatch(WRASSE_IDLE);
    }
}

std::vector<std::byte> Session::save() {
    dispatch(WRASSE_SAVE);
    return std::exchange(node_->effects().state, {});
}

void Session::stop() {
    running_ = false;
    dispatch(WRASSE_STOP);
}

/// A source may wait for what never comes, so it is soon told to stop. Any other call is told in time to avoid a fault.
bool Session::stopping() const {
    if (Stopwatch::now() > stop_at_.load()) stopping_ = true;
    return stopping_;
}

wrasse_status Session::dispatch(wrasse_event_kind kind) {
    return dispatch({kind, 0, now().count(), nullptr, nullptr, nullptr, 0});
}

wrasse_status Session::dispatch(wrasse_event event) {
    candidate_.logbook.enter(method_of(event.kind));
    stop_at_ = Stopwatch::now() + candidate_.patience / (event.kind == WRASSE_PRODUCE ? 10 : 2);
    const wrasse_status status = node_->dispatch(event);
    stop_at_ = Stopwatch::time_point::max();
    Effects& effects = node_->effects();
    if (status == WRASSE_FAILED) throw Refusal{static_cast<wrasse_event_kind>(event.kind), effects.failure};
    running_ |= event.kind == WRASSE_START;
    finished_ |= status == WRASSE_FINISHED;
    if (effects.timer && (declared_.flags & WRASSE_SOURCE) != 0) {
        throw Breach{"it is a source, and sets a timer", "Derive from Node: one with no inputs may have a timer."};
    }
    period_ = std::exchange(effects.timer, std::nullopt).value_or(period_);
    for (const auto& [output, packet] : std::exchange(effects.sent, {})) inspect(output, packet);
    return status;
}

void Session::inspect(std::uint32_t output, const Packet& packet) {
    const wrasse_output& port = declared_.outputs[output];
    candidate_.logbook.enter(fmt::format("the reading of what it sent on '{}'", port.name));
    if (packet.time() > latest_time || packet.time() < -latest_time) {
        throw Breach{fmt::format("it sent the time {:g} s on '{}'", to_seconds(packet.time()), port.name),
                     "Times count from the start of the run: take them from now() or observed()."};
    }
    if ((declared_.flags & WRASSE_SOURCE) != 0) now_ = std::max(now(), packet.time());
    const std::vector<std::byte> bytes = cdr::encode(*port.type, packet.data());
    Hash digest;
    digest.add(packet.time().count()).add({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    sent_.push_back({round_, output, digest.value(), specimens::holds_nan(*port.type, packet.data())});
    if (is_twisted_) return;
    try {
        specimens::validate(*port.type, packet.data());
    } catch (const std::runtime_error& error) {
        throw Breach{fmt::format("it sent a broken message on '{}': {}", port.name, error.what()),
                     "Fill in every field."};
    }
}

}  // namespace wrasse::trial
