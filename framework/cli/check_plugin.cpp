#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "graph/fault.hpp"
#include "runtime/run_folder.hpp"
#include "trial/examination.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace wrasse::cli {
namespace {

using trial::Finding;
using trial::Verdict;

/// The findings that share a remedy are most likely one mistake.
constexpr int max_alike = 3;

void print_row(std::string_view trial, std::string_view verdict, std::string text) {
    // It may quote what a plugin printed.
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter != '\n' && (letter < ' ' || letter == 0x7f); }, ' ');
    std::istringstream lines{text + '\n'};
    for (std::string line; std::getline(lines, line); trial = verdict = "") {
        const std::string row = fmt::format("  {:<16}{:<11}{}", trial, verdict, line);
        fmt::print("{}\n", row.substr(0, row.find_last_not_of(' ') + 1));
    }
    std::fflush(stdout);
}

void print_findings(std::string_view trial, std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
        return std::tie(b.verdict, a.advice) < std::tie(a.verdict, b.advice);
    });
    if (findings.empty()) print_row(trial, "ok", "");
    int alike = 0;
    for (auto each = findings.begin(); each != findings.end(); ++each) {
        const char* verdict =
            std::array{"ok", "not tried", "warning", "FAULT"}.at(static_cast<std::size_t>(each->verdict));
        if (++alike <= max_alike) print_row(std::exchange(trial, ""), verdict, each->text);
        if (each + 1 != findings.end() && each[1].advice == each->advice) continue;
        if (alike > max_alike) print_row("", "", fmt::format("and {} more like that", alike - max_alike));
        if (!each->advice.empty()) print_row("", "", each->advice);
        alike = 0;
    }
}

}  // namespace

Exit check_plugin(const PluginCheck& check) {
    const auto& [place, types, settings, timeout_s, network] = check;
    const Catalogue catalogue{{place}};
    if (catalogue.names().empty()) {
        throw WrongCall{catalogue.problems().empty() ? fmt::format("there is no plugin in {}; build it first", place)
                                                     : catalogue.problems().front()};
    }
    for (const std::string& setting : settings) {
        if (setting.find('=') == std::string::npos)
            throw WrongCall{fmt::format("--set {}: expected PARAM=VALUE", setting)};
    }
    std::vector<trial::Examination> examinations;
    for (const std::string& type : types.empty() ? catalogue.names() : types) {
        if (!catalogue.offers(type))
            throw WrongCall{
                fmt::format("{} has no node type '{}'{}", place, type, suggestion(type, catalogue.names()))};
        examinations.emplace_back(place, type, settings, trial::Confinement{from_seconds(timeout_s), network});
    }
    for (const std::string& setting : settings) {
        if (std::ranges::any_of(examinations, [&](const auto& each) { return each.takes(setting); })) continue;
        throw WrongCall{fmt::format("--set {}: none of the nodes on trial has that parameter", setting)};
    }

    std::map<Verdict, std::size_t> counts;
    for (const trial::Examination& examination : examinations) {
        fmt::print("{}\n", examination.type());
        examination.conclude([&](const char* trial, const std::vector<Finding>& findings) {
            print_findings(trial, findings);
            for (const Finding& finding : findings) ++counts[finding.verdict];
        });
    }
    fmt::print("\n{}: {}, {}, {}{}\n", place, counted(examinations.size(), "node"),
               counted(counts[Verdict::fault], "fault"), counted(counts[Verdict::warning], "warning"),
               counts[Verdict::untried] > 0 ? ", " + counted(counts[Verdict::untried], "trial") + " not made" : "");
    return counts[Verdict::fault] == 0 ? done : failed;
}

}  // namespace wrasse::cli
