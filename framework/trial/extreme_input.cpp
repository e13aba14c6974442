#include "trial/trials.hpp"

#include <fmt/core.h>
#include <wrasse/specimens.hpp>

#include <algorithm>

namespace wrasse::trial {
namespace {

using namespace hosting;
using namespace std::chrono_literals;

struct Case {
    std::string circumstance;
    Twist twist{};
    bool leaves_out_optional = false;
    /// Every run has such moments, so to refuse one is a fault, and this is the remedy.
    const char* must_bear = nullptr;
    std::optional<std::pair<std::uint32_t, Setting>> param{};
};

/// Zero, or else the least value allowed, for each number that the user left at its default. Greatest values are not
/// tried, since a node may rightly take hours over them.
void add_least_params(const Candidate& candidate, std::vector<Case>& cases) {
    for (std::uint32_t index = 0; const wrasse_param& param : params(candidate.declared())) {
        std::optional<Setting> least = accept(param, 0.0);
        if (!least) least = accept(param, param.min);
        if (least && candidate.params[index] == default_of(param) && *least != candidate.params[index]) {
            Case& added = cases.emplace_back();
            added.circumstance = fmt::format("with '{}' set to {:g}", param.name, *as_number(*least));
            added.param.emplace(index, *least);
        }
        ++index;
    }
}

std::vector<Case> cases_of(const Candidate& candidate) {
    constexpr const char* test_first = "Test the input with `if (input)` before reading it.";
    const auto ports = inputs(candidate.declared());
    std::vector<Case> cases;
    if (std::ranges::count(ports, WRASSE_LATEST, &wrasse_input::kind) > 0) {
        cases.push_back({"while its latest-value inputs are empty", {.latest_is_stale = true}, false, test_first});
    }
    if (std::ranges::count(ports, 1U, &wrasse_input::optional) > 0) {
        cases.push_back({"with its optional inputs unconnected", {}, true, test_first});
    }
    if (!ports.empty()) {
        cases.push_back({"given two messages of one time", {.interval = Time{}}});
        cases.push_back({"after a silence of a minute", {.interval = 1min}});
    }
    for (std::uint32_t index = 0; index < ports.size(); ++index) {
        for (const specimens::Extreme& extreme : specimens::extremes(*ports[index].type)) {
            cases.push_back(
                {fmt::format("given {} on '{}'", extreme.description, ports[index].name), {index, extreme.make}});
        }
    }
    add_least_params(candidate, cases);
    return cases;
}

bool sends_nan(Session& session) { return std::ranges::any_of(session.take_sent(), &Sent::holds_nan); }

bool is_finite(const Candidate& candidate, const Twist& twist) {
    return !twist.input ||
           !specimens::holds_nan(*candidate.declared().inputs[*twist.input].type, twist.make({}).data());
}

/// The twist comes both as a node's first input and amid ordinary ones. Returns what it did to the node's messages.
std::optional<Finding> try_case(Candidate candidate, const Case& tried) {
    if (tried.param) candidate.params[tried.param->first] = tried.param->second;
    if (tried.leaves_out_optional) candidate.disconnect_optional_inputs();
    Session session{candidate};
    session.start();
    for (int repeat = 0; repeat < 2; ++repeat) {
        session.rounds(repeat * 2);
        session.round(tried.twist);
    }
    const bool sent_nan = sends_nan(session);
    session.rounds(2);
    session.take_sent();
    session.round();
    const bool still_sends_nan = sends_nan(session);
    session.stop();
    if (still_sends_nan) {
        return Finding{Verdict::warning,
                       "it goes on sending NaN once its input is ordinary again, " + tried.circumstance,
                       "Keep a value out of the node's state unless std::isfinite() passes it."};
    }
    if (sent_nan && is_finite(candidate, tried.twist)) {
        return Finding{Verdict::warning, "it sends NaN, " + tried.circumstance,
                       "Look for 0 / 0 and for infinity less infinity."};
    }
    return std::nullopt;
}

}  // namespace

void try_extreme_input(const Candidate& candidate, std::size_t done) {
    const std::vector<Case> cases = cases_of(candidate);
    if (cases.empty()) candidate.logbook.add({Verdict::note, "it has no inputs and no numbers to vary"});
    std::size_t refused = 0;
    std::string first_refusal;
    for (const Case& tried : std::span{cases}.subspan(std::min(done, cases.size()))) {
        candidate.logbook.begin_case(tried.circumstance);
        try {
            if (const std::optional<Finding> finding = try_case(candidate, tried)) candidate.logbook.add(*finding);
        } catch (const Refusal& refusal) {
            const std::string text = fmt::format("{}, {}", tried.circumstance, refusal.what());
            if (refusal.event == WRASSE_CHECK) continue;
            if (tried.must_bear != nullptr) {
                candidate.logbook.add({Verdict::fault, text, tried.must_bear});
            } else if (refused++ == 0) {
                first_refusal = text;
            }
        } catch (const Breach& breach) {
            candidate.logbook.add(
                {Verdict::fault, fmt::format("{}, {}", breach.what(), tried.circumstance), breach.advice});
        }
    }
    if (refused == 0) return;
    candidate.logbook.add({Verdict::note, fmt::format("it refuses {} of {} cases with an error; {}", refused,
                                                      cases.size() - done, first_refusal)});
}

}  // namespace wrasse::trial
