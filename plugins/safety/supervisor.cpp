#include "supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wrasse::safety {
namespace {

using namespace std::chrono_literals;

/// A hold outlasts its cause by this much, so that a flickering fault is one long hold.
constexpr Time recovery = 1s;
/// A run that restarts at the surface finds the vehicle there, sinking, and must still catch it.
constexpr Time restart_window = 60s;
constexpr double surfaced_within = 0.2;
/// Lines for one kind of fault, before arming and again after it.
constexpr int max_mentions = 10;

constexpr std::array<std::string_view, 4> verbs{"stops", "surfaces", "holds", "goes on"};

}  // namespace

void Supervisor::arm(const Trigger& trigger, Time now) {
    if (now_ == Time::min()) throw std::runtime_error{"the run has only just begun; try again"};
    if (phase_ == Phase::under_way && latched_ == Action::go) {
        throw std::runtime_error{"the mission is under way already"};
    }
    std::string causes;
    for (std::size_t fault = 0; fault < Fault::count; ++fault) {
        if (stands(fault)) causes += (causes.empty() ? "" : "; ") + episodes_[fault]->cause;
    }
    if (!causes.empty()) throw std::runtime_error{"the vehicle is not ready: " + causes};
    disarm();
    phase_ = Phase::waiting;
    trigger_ = trigger;
    armed_at_ = now;
}

void Supervisor::disarm() {
    phase_ = Phase::disarmed;
    latched_ = Action::go;
    attended_ = true;
}

Verdict Supervisor::step(Findings findings, Time now) {
    now_ = now;
    here_.heading = findings.heading.value_or(here_.heading);
    if (findings.depth) {
        here_.depth = *findings.depth;
        last_depth_ = now;
        if (!first_depth_) first_depth_ = now;
    }
    add_overruns(findings);
    track(findings.faults);

    Verdict verdict;
    advance(findings, verdict);
    if (phase_ == Phase::under_way) {
        answer(findings, verdict);
    } else {
        verdict.reason = phase_ == Phase::waiting ? "it is armed, and waits for its trigger" : "it is not armed";
    }

    const Action before = std::exchange(action_, verdict.action);
    if (before == Action::hold && action_ == Action::go) verdict.notes.push_back(stamped("the mission goes on"));
    if (before == Action::go || before == Action::stop || action_ == Action::go) refuge_ = here_;
    if (action_ == Action::go) {
        // Where a fault of the mission's own is ignored, there is still nothing to follow.
        verdict.target = findings.target.value_or(refuge_);
        verdict.v = findings.target ? findings.v.value_or(0) : 0;
    } else {
        verdict.target = refuge_;
        if (action_ == Action::surface) verdict.target.depth = settings_.surface_depth;
    }
    if (action_ != Action::hold) last_not_holding_ = now;
    if (action_ != Action::go || verdict.v > 0) last_moving_ = now;
    return verdict;
}

void Supervisor::add_overruns(Findings& findings) {
    PerFault<std::string>& faults = findings.faults;
    const bool restarted = !attended_ && first_depth_ && now_ - *first_depth_ <= restart_window;
    if (phase_ == Phase::disarmed && restarted && submerged()) faults[Fault::restart] = "the run began under water";
    if (phase_ != Phase::under_way || latched_ != Action::go) return;

    const auto overrun = [&](Fault::Kind fault, Time since, Time limit, std::string_view what) {
        if (now_ - since > limit) faults[fault] = fmt::format("{} for {:g} s", what, to_seconds(limit));
    };
    overrun(Fault::long_hold, last_not_holding_, settings_.max_hold, "the hold has lasted");
    overrun(Fault::idle, last_moving_, settings_.max_idle, "the mission has asked for no speed");
    overrun(Fault::time, mission_start_, settings_.max_mission, "the mission has run");
}

void Supervisor::track(const PerFault<std::string>& causes) {
    for (std::size_t fault = 0; fault < Fault::count; ++fault) {
        std::optional<Episode>& episode = episodes_[fault];
        if (!causes[fault].empty() && settings_.answers[fault] != Action::go) {
            if (!episode) episode = Episode{.cause = {}, .onset = now_, .last_seen = now_};
            episode->cause = causes[fault];
            episode->last_seen = now_;
        } else if (episode && (phase_ != Phase::under_way || now_ - episode->last_seen > recovery)) {
            episode.reset();
        }
    }
}

void Supervisor::advance(const Findings& findings, Verdict& verdict) {
    if (phase_ == Phase::disarmed && stands(Fault::restart) && settings_.answers[Fault::restart] != Action::stop) {
        begin_mission(verdict);
        latched_ = settings_.answers[Fault::restart];
        latched_reason_ = findings.faults[Fault::restart];
    }
    if (phase_ != Phase::waiting) return;

    const bool deep_enough = trigger_.depth == 0 || (findings.depth && *findings.depth >= trigger_.depth);
    if (now_ - armed_at_ >= trigger_.delay && deep_enough) {
        begin_mission(verdict);
    } else if (stranded()) {
        begin_mission(verdict);
        latched_ = Action::surface;
        latched_reason_ = "a fault came before the trigger";
    }
}

void Supervisor::begin_mission(Verdict& verdict) {
    phase_ = Phase::under_way;
    mission_start_ = now_;
    mentions_ = {};
    for (std::optional<Episode>& episode : episodes_) {
        if (episode) episode->said = false;
    }
    verdict.notes.push_back(stamped("under way"));
}

void Supervisor::answer(const Findings& findings, Verdict& verdict) {
    verdict.action = latched_;
    verdict.reason = latched_ == Action::go ? "" : latched_reason_;
    for (std::size_t fault = 0; fault < Fault::count; ++fault) {
        if (const auto& episode = episodes_[fault]; episode && settings_.answers[fault] < verdict.action) {
            verdict.action = settings_.answers[fault];
            verdict.reason = episode->cause;
        }
    }
    for (std::size_t fault = 0; fault < Fault::count; ++fault) {
        std::optional<Episode>& episode = episodes_[fault];
        if (!episode) continue;
        // After a restart the vehicle is under way before the run's other parts have come up.
        const bool starting =
            !attended_ && episode->onset < mission_start_ && episode->last_seen - episode->onset < start_up;
        if (starting || std::exchange(episode->said, true)) continue;
        ++faults_;
        if (!worth_a_line(fault)) continue;
        const std::string_view verb = verbs.at(static_cast<std::size_t>(verdict.action));
        verdict.warnings.push_back(stamped(fmt::format("{}; the vehicle {}", episode->cause, verb)));
    }

    const bool up = findings.depth && *findings.depth < settings_.surface_depth + surfaced_within;
    if (settings_.floats && up && verdict.action == Action::surface && action_ == Action::surface) {
        verdict.action = Action::stop;
        verdict.notes.push_back(stamped("the vehicle has surfaced, and stops"));
    }
    if (verdict.action < Action::hold) {
        latched_ = verdict.action;
        latched_reason_ = verdict.reason;
    }
}

bool Supervisor::stands(std::size_t fault) const {
    const std::optional<Episode>& episode = episodes_[fault];
    return episode && episode->last_seen == now_;
}

bool Supervisor::stranded() const {
    if (settings_.floats) return false;
    for (std::size_t fault = 0; fault < Fault::count; ++fault) {
        if (submerged() && stands(fault) && settings_.answers[fault] == Action::surface) return true;
    }
    return trigger_.depth > 0 && now_ - last_depth_ > settings_.max_hold;
}

int Supervisor::hindrances() const {
    int count = 0;
    for (std::size_t fault = 0; fault < Fault::count; ++fault) count += stands(fault) ? 1 : 0;
    return count;
}

std::vector<std::string> Supervisor::complaints(Time patience) {
    std::vector<std::string> lines;
    for (std::size_t fault = 0; fault < Fault::count && phase_ != Phase::under_way; ++fault) {
        std::optional<Episode>& episode = episodes_[fault];
        if (!episode || now_ - episode->onset < patience || std::exchange(episode->said, true)) continue;
        if (worth_a_line(fault)) lines.push_back("not ready: " + episode->cause);
    }
    return lines;
}

bool Supervisor::worth_a_line(std::size_t fault) { return ++mentions_[fault] <= max_mentions; }

std::string Supervisor::stamped(std::string_view text) const {
    return fmt::format("at {:.2f} s, {:.1f} m deep: {}", to_seconds(now_), here_.depth, text);
}

}  // namespace wrasse::safety
