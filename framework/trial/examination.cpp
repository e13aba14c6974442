#include "trial/examination.hpp"

#include "graph/settings.hpp"
#include "host/catalogue.hpp"
#include "runtime/run.hpp"
#include "trial/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace wrasse::trial {
namespace {

constexpr int max_crashes = 3;

/// "[NODE.]PARAM=VALUE", where NODE is a whole type or its end.
bool names(std::string_view setting, const std::string& type, std::string_view param) {
    return fmt::format(".{}.{}", type, param).ends_with(fmt::format(".{}", setting.substr(0, setting.find('='))));
}

bool reaches(const Outcome& outcome, Verdict verdict) {
    return std::ranges::count(outcome.findings, verdict, &Finding::verdict) > 0;
}

/// Made-up input need not suit a node, so only a failure elsewhere is its fault.
Finding judged(const Refusal& refusal) {
    switch (refusal.event) {
        case WRASSE_PARAM:
        case WRASSE_CHECK:
            return {Verdict::untried, refusal.what(), "Give it parameters with --set PARAM=VALUE."};
        case WRASSE_START:
            return {Verdict::fault, refusal.what(),
                    "If it needs a file or other values, give them with --set PARAM=VALUE."};
        case WRASSE_MESSAGE:
        case WRASSE_TIMER:
        case WRASSE_IDLE:
            return {Verdict::untried, fmt::format("given ordinary made-up input, {}", refusal.what()),
                    "If the node is right to refuse that, try it on real input with wrasse::Harness."};
        default:
            return {Verdict::fault, refusal.what()};
    }
}

bool passes_its_check(const Candidate& candidate) {
    try {
        const Session checked{candidate};
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

/// As many inputs as the node allows: some optional ones may exclude others.
void choose_connections(Candidate& candidate) {
    const auto inputs = hosting::inputs(candidate.declared());
    candidate.connected.assign(inputs.size(), 1);
    if (std::ranges::count(inputs, 1U, &wrasse_input::optional) == 0 || passes_its_check(candidate)) return;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        candidate.connected[index] = inputs[index].optional == 0;
        if (passes_its_check(candidate)) return;
        candidate.connected[index] = 1;
    }
    candidate.disconnect_optional_inputs();
}

/// Why a node cannot be run, as an exception.
struct Unready : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace

Examination::Examination(const std::filesystem::path& place, std::string type, std::vector<std::string> settings,
                         Confinement confinement)
    : place_{std::filesystem::absolute(place)},
      type_{std::move(type)},
      settings_{std::move(settings)},
      confinement_{confinement} {
    declarations_ = attempt([&](Candidate& candidate) {
        // Its results: that it loaded, "=NAME" for each parameter, and "!CAUSE" if a setting does not fit.
        candidate.logbook.result("loaded");
        for (const wrasse_param& param : hosting::params(candidate.declared()))
            candidate.logbook.result(fmt::format("={}", param.name));
        review_declarations(candidate);
        try {
            apply_settings(candidate);
        } catch (const WrongGraph& wrong) {
            candidate.logbook.result(fmt::format("!{}", wrong.what()));
        }
    });
    if (declarations_.results.empty()) return;
    if (declarations_.results.back().starts_with('!')) throw WrongCall{declarations_.results.back().substr(1)};
    reach_ = Reach::loading;
    restarts_ = attempt([&](Candidate& candidate) {
        const bool is_actuator = candidate.declared().role == WRASSE_ACTUATOR;
        if (is_actuator)
            candidate.logbook.add({Verdict::untried, "an actuator is never started, since it moves a vehicle"});
        configure(candidate);
        try_checking(candidate);
        if (is_actuator) return;
        try_restarting(candidate);
        candidate.logbook.result("runs");
    });
    if (restarts_.results.empty()) return;
    reach_ = Reach::running;
    first_run_ = attempt([&](Candidate& candidate) {
        configure(candidate);
        try_repeating(candidate, 0);
    });
    first_run_ended_ = std::time(nullptr);
}

bool Examination::takes(const std::string& setting) const {
    return reach_ == Reach::nowhere || std::ranges::any_of(declarations_.results, [&](const std::string& result) {
               return result.starts_with('=') && names(setting, type_, result.substr(1));
           });
}

void Examination::conclude(const Report& report) const {
    report("declarations", declarations_.findings);
    if (reach_ == Reach::nowhere) return;
    report("start and stop", restarts_.findings);
    if (reach_ == Reach::running) {
        report("extreme input", extreme_input());
        const std::vector<Finding> differences = repeatability();
        report("repeatability", differences);
        const bool repeats = std::ranges::count(differences, Verdict::fault, &Finding::verdict) == 0;
        report("saved state", !repeats ? std::vector<Finding>{{Verdict::untried, "it must be repeatable first"}}
                                       : attempt([&](Candidate& candidate) {
                                             configure(candidate);
                                             try_saving(candidate);
                                         }).findings);
    }
    report("unloading", attempt([&](Candidate& candidate) {
                            if (reach_ == Reach::running) configure(candidate);
                            try_unloading(std::move(candidate), reach_ == Reach::running);
                        }).findings);
}

Outcome Examination::attempt(const std::function<void(Candidate&)>& trial) const {
    return run_apart(confinement_, [&](const Logbook& logbook) {
        try {
            Candidate candidate{Catalogue{{place_}}.load(type_), {}, logbook, confinement_.patience};
            trial(candidate);
            logbook.enter("its unloading");
        } catch (const Refusal& refusal) {
            logbook.add(judged(refusal));
        } catch (const Breach& breach) {
            logbook.add({Verdict::fault, breach.what(), breach.advice});
        } catch (const Unready& unready) {
            logbook.add({Verdict::untried, unready.what()});
        } catch (const std::exception& error) {
            logbook.add({Verdict::fault, error.what()});
        }
    });
}

std::string Examination::apply_settings(Candidate& candidate) const {
    Faults faults;
    std::string missing;
    for (const wrasse_param& param : hosting::params(candidate.declared())) {
        std::optional<hosting::Setting> value;
        bool is_given = false;
        for (const std::string& setting : settings_) {
            if (!names(setting, type_, param.name)) continue;
            is_given = true;
            const Place place{"--set " + setting};
            value =
                resolve_setting(param, {place, setting.substr(setting.find('=') + 1), folder_, true}, type_, faults);
        }
        if (!is_given && (param.flags & WRASSE_REQUIRED) != 0)
            missing += fmt::format(" --set {}.{}=VALUE", type_, param.name);
        candidate.params.push_back(value.value_or(hosting::default_of(param)));
    }
    faults.throw_if_any();
    return missing;
}

void Examination::configure(Candidate& candidate) const {
    if (const std::string missing = apply_settings(candidate); !missing.empty()) throw Unready{"it needs" + missing};
    choose_connections(candidate);
}

std::vector<Finding> Examination::extreme_input() const {
    std::vector<Finding> findings;
    std::size_t done = 0;
    for (int crashes = 0; crashes < max_crashes; ++crashes) {
        const Outcome outcome = attempt([&](Candidate& candidate) {
            configure(candidate);
            try_extreme_input(candidate, done);
        });
        findings.insert(findings.end(), outcome.findings.begin(), outcome.findings.end());
        if (outcome.end != Outcome::crashed || outcome.cases == 0) break;
        done += outcome.cases;
    }
    return findings;
}

std::vector<Finding> Examination::repeatability() const {
    if (reaches(first_run_, Verdict::fault) || reaches(first_run_, Verdict::untried)) return first_run_.findings;
    // So that a seed taken from time() differs.
    while (std::time(nullptr) == first_run_ended_) std::this_thread::sleep_for(std::chrono::milliseconds{20});
    Outcome second = attempt([&](Candidate& candidate) {
        configure(candidate);
        try_repeating(candidate, 1);
    });
    if (reaches(second, Verdict::fault) || reaches(second, Verdict::untried) || second.results == first_run_.results) {
        return second.findings;
    }
    const auto [in_first, in_second] = std::ranges::mismatch(first_run_.results, second.results);
    const std::string& differing = in_first == first_run_.results.end() ? *in_second : *in_first;
    return {{Verdict::fault,
             fmt::format("a second run, given the same input and seed, sent something else on '{}'",
                         differing.substr(0, differing.find(' '))),
             "Take chance from seed() and time from now(), fill all of each buffer, and let no result depend on "
             "thread_budget()."}};
}

}  // namespace wrasse::trial
