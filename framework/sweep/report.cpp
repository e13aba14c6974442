#include "sweep/report.hpp"

#include "graph/fault.hpp"

#include <fmt/format.h>
#include <wrasse/page.hpp>

#include <algorithm>

namespace wrasse::sweep {
namespace {

using page::escape;

constexpr std::string_view style = R"css(
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
h3 { overflow-wrap: anywhere }
summary { margin-top: 1.6rem; color: var(--sea); font-size: 1.4rem; font-weight: 700; cursor: pointer;
          overflow-wrap: anywhere }
.wide { overflow-x: auto }
.compared { min-width: 46rem; table-layout: fixed }
.compared th, .compared td { padding-block: 0 }
.compared .strip { padding: 0 1.6rem }
.compared .group > td { border-top: 2px solid var(--soft) }
.compared .same { color: var(--soft) }
.strip svg { display: block; width: 100%; height: 2.1rem; overflow: visible }
.strip text { fill: var(--soft); font-size: .75rem; text-anchor: middle }
.strip line { stroke: var(--rule) }
.strip .zero { stroke: var(--soft); stroke-dasharray: 4 3 }
.strip circle { fill: #0072b2; opacity: .4 }
.strip .interval { stroke: var(--ink); stroke-width: 2 }
.strip .mean { fill: var(--ink); opacity: 1 }
.words th, .words td { text-align: left; vertical-align: top; overflow-wrap: anywhere }
)css";

/// One column of a table as a plot: in each row the observations, and under them the mean with its interval.
class Strips {
public:
    Strips(const Comparison& comparison, Estimate Comparison::Row::* column)
        : has_zero_{column == &Comparison::Row::difference} {
        std::vector<double> reach(has_zero_ ? 1 : 0);
        for (const Comparison::Row& row : comparison.rows) {
            const Estimate& each = row.*column;
            reach.insert(reach.end(), each.values.begin(), each.values.end());
            reach.insert(reach.end(), {each.mean - each.margin, each.mean + each.margin});
        }
        std::erase_if(reach, [](double value) { return !(std::abs(value) < 1e300); });
        if (reach.empty()) return;
        const auto [low, high] = std::ranges::minmax(reach);
        // A tick has six figures, so values that agree in four get some room.
        const double least = std::max(std::max(-low, high) * 1e-4, 1e-300);
        const double room = high - low < least ? 100 * least : 0;
        scale_ = low == 0 && high == 0 ? page::Scale::holding(-1, 1) : page::Scale::holding(low - room, high + room);
    }

    std::string axis() const {
        std::string labels;
        for (const auto& [value, label] : scale_.ticks) {
            labels += fmt::format(R"(<text x="{}%" y="80%">{}</text>)", x(value), label);
        }
        return fmt::format(R"(<th class="strip"><svg>{}</svg></th>)", labels);
    }

    std::string cell(const Estimate& estimate) const {
        std::string shapes;
        for (const page::Tick& tick : scale_.ticks) {
            shapes += fmt::format(R"(<line{0} x1="{1}%" x2="{1}%" y2="100%"/>)",
                                  has_zero_ && tick.value == 0 ? R"( class="zero")" : "", x(tick.value));
        }
        std::set<double> places;  // However many seeds there are, the page stays small.
        for (const double value : estimate.values) places.insert(std::round(2 * x(value)) / 2);
        for (const double place : places) shapes += fmt::format(R"(<circle cx="{}%" cy="32%" r="3"/>)", place);
        if (!std::isnan(estimate.margin)) {
            shapes +=
                fmt::format(R"(<line class="interval" x1="{}%" x2="{}%" y1="68%" y2="68%"/>)"
                            R"(<circle class="mean" cx="{}%" cy="68%" r="4"/>)",
                            x(estimate.mean - estimate.margin), x(estimate.mean + estimate.margin), x(estimate.mean));
        }
        return fmt::format(R"(<td class="strip"><svg aria-hidden="true">{}</svg></td>)", shapes);
    }

private:
    /// In percent.
    double x(double value) const {
        return std::round(1000 * std::clamp((value - scale_.low) / (scale_.high - scale_.low), 0.0, 1.0)) / 10;
    }

    bool has_zero_;
    page::Scale scale_;
};

std::string comparison_table(const Plan& plan, const Comparison& comparison) {
    const bool has_baseline = plan.variants.size() > 1;
    const Strips own{comparison, &Comparison::Row::own};
    const Strips differences{comparison, &Comparison::Row::difference};
    std::string html = fmt::format(R"(<h3>{}</h3><p>{}</p><div class="wide"><table class="compared"><tr>)"
                                   R"(<th style="width:22%">Variant</th><th style="width:4%">n</th>)"
                                   R"(<th style="width:14%">Mean</th>{})",
                                   escape(comparison.metric.name), escape(comparison.metric.meaning), own.axis());
    if (has_baseline) html += R"(<th style="width:14%">From the baseline</th>)" + differences.axis();
    html += "</tr>\n";

    std::size_t group = plan.variants[comparison.rows.front().variant].baseline;
    for (const auto& [index, mean, difference] : comparison.rows) {
        const Variant& variant = plan.variants[index];
        const bool begins_group = std::exchange(group, variant.baseline) != variant.baseline;
        html += fmt::format("<tr{}><td>{}</td><td>{}</td><td>{}</td>{}", begins_group ? R"( class="group")" : "",
                            escape(variant.label), mean.values.size(), mean.text(), own.cell(mean));
        if (has_baseline) {
            std::string text = variant.baseline == index ? "baseline" : difference.text(true);
            if (variant.baseline != index && difference.values.size() != mean.values.size()) {
                text += fmt::format("<small>{}</small>", page::counted(difference.values.size(), "pair"));
            }
            html += fmt::format(
                fmt::runtime(difference.excludes_zero() ? "<td><b>{}</b></td>{}" : R"(<td class="same">{}</td>{})"),
                text, differences.cell(difference));
        }
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string scope_section(const Plan& plan, const Scope& scope) {
    constexpr std::size_t most_open_inputs = 3;
    std::string tables;
    for (const Comparison& comparison : scope.comparisons) tables += comparison_table(plan, comparison);
    if (tables.empty()) return "";
    if (!scope.input) {
        return "<section><h2>Across the inputs</h2><p>Here an observation is one input's mean over the seeds, so the "
               "intervals speak for other inputs of the same kind.</p>\n" +
               tables + "</section>\n";
    }
    const std::string& input = plan.inputs[*scope.input];
    return fmt::format("<details{}><summary>{}</summary><p>An observation is one seed's run.</p>\n{}</details>\n",
                       plan.inputs.size() <= most_open_inputs ? " open" : "",
                       input.empty() ? "Results" : "On " + escape(input), tables);
}

std::string overview(const Results& results) {
    const Plan& plan = results.plan;
    const std::size_t finished = results.count(launch::Status::finished);
    const auto fact = [](std::size_t count, const std::string& noun) {
        return page::fact(page::count_text(count), count == 1 ? noun : noun + 's');
    };
    std::string html = fmt::format(
        R"(<div class="facts">{}{}{}{}</div>)",
        page::fact(fmt::format("{} of {}", page::count_text(finished), page::count_text(plan.size())), "runs finished"),
        fact(plan.variants.size(), "variant"), fact(plan.inputs.size(), "input"), fact(plan.seeds.size(), "seed"));
    if (const std::size_t failed = results.count(launch::Status::failed)) {
        html += fmt::format(R"(<p class="notice"><a href="#failures">{} failed</a>. The means leave failures out, )"
                            "which may flatter a variant that fails where the going is hard.</p>",
                            page::counted(failed, "run"));
    }
    if (const std::size_t missing = results.count(launch::Status::missing)) {
        html += fmt::format(R"(<p class="notice">The sweep is incomplete, with {} still to make.</p>)",
                            page::counted(missing, "run"));
    }
    for (const std::string& absence : absent_metrics(results)) {
        html += fmt::format(R"(<p class="notice calm">{}</p>)", escape(absence));
    }
    return html +
           "<p>Each mean has its 95% confidence interval, by Student's t. A difference from the baseline is taken "
           "between runs of the same input and seed, and is <b>bold</b> if its interval leaves out zero. By chance "
           "alone, one in twenty does. In the plots, the pale dots are the observations.</p>\n";
}

std::string failures_section(const Results& results) {
    constexpr std::size_t most_listed = 100;
    std::string rows;
    std::size_t failures = 0;
    for (std::size_t index = 0; index < results.outcomes.size(); ++index) {
        const launch::Outcome& outcome = results.outcomes[index];
        if (outcome.status != launch::Status::failed || ++failures > most_listed) continue;
        rows += fmt::format(R"(<tr><td><a href="{}">{}</a></td><td>{}</td></tr>)",
                            (outcome.folder / launch::log_file).string(), escape(results.plan.title(index)),
                            escape(outcome.cause));
    }
    if (failures == 0) return "";
    return fmt::format(R"(<section id="failures"><h2>Failures</h2><p>Each links to its log.{}</p><table class="words">)"
                       R"(<tr><th style="width:40%">Run</th><th>Cause</th></tr>{}</table></section>)"
                       "\n",
                       failures > most_listed ? " These are the first; results.csv has them all." : "", rows);
}

std::string variants_section(const Plan& plan) {
    std::string rows;
    for (const Variant& variant : plan.variants) {
        if (variant.label == variant.changes || plan.variants.size() == 1) continue;
        rows += fmt::format("<tr><td>{}</td><td>{}<small>{}</small></td></tr>", escape(variant.label),
                            variant.changes.empty() ? "Changes nothing" : escape(variant.changes),
                            escape(variant.description));
    }
    if (rows.empty()) return "";
    return fmt::format(
        R"(<section><h2>The variants</h2><table class="words"><col style="width:22%">{}</table></section>)"
        "\n",
        rows);
}

}  // namespace

std::string write_report(const Results& results, const std::vector<Scope>& scopes) {
    const Plan& plan = results.plan;
    std::string html = page::opening(plan.name, plan.description, style) + overview(results);
    for (const Scope& scope : scopes) html += scope_section(plan, scope);
    return html.append(failures_section(results)).append(variants_section(plan)).append(page::closing);
}

std::vector<std::string> absent_metrics(const Results& results) {
    const std::vector<std::string> reported = results.metrics();
    std::vector<std::string> sentences;
    for (const Metric& metric : results.plan.metrics) {
        if (reported.empty() || std::ranges::binary_search(reported, metric.name)) continue;
        sentences.push_back(
            fmt::format("No run has the metric '{}'{}", metric.name, suggestion(metric.name, reported)));
    }
    return sentences;
}

}  // namespace wrasse::sweep
