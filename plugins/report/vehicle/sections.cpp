#include "sections.hpp"

#include "map.hpp"
#include "markup.hpp"
#include "measures.hpp"
#include "plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wrasse::report {
namespace {

bool has_data(const Series& series) { return !series.buckets().empty(); }

/// Where there is a score its figures are used, so that the page agrees with metrics.json.
std::string swim_facts(const SwimLog& log, const Score& score, Evidence evidence) {
    std::string html;
    if (!log.track.waypoints().empty()) {
        html += fact(distance_text(measure(score, "distance_m").value_or(log.track.length())),
                     fmt::format("swum in {}{}", duration_text(to_seconds(Time{log.end - log.begin.value_or(0)})),
                                 evidence == Evidence::truth ? "" : ", by its own reckoning"));
    }
    if (measure(score, "contacts")) {
        html += fact(count_text(score.contacts.size()),
                     score.contacts.size() == 1 ? "contact with the reef" : "contacts with the reef");
    }
    if (const std::size_t passed = score.hovered.size() + score.missed.size(); passed > 0) {
        html += fact(fmt::format("{} of {}", count_text(score.hovered.size()), count_text(passed)),
                     "rare objects hovered over");
    }
    if (has_data(log.squared_depth_error)) {
        const double rms = std::sqrt(log.squared_depth_error.whole().mean().value);
        html += fact(fmt::format("{:.1f} cm", 100 * measure(score, "depth_rms_m").value_or(rms)),
                     "typical depth error (RMS)");
    }
    if (has_data(log.roll_error)) {
        html +=
            fact(fmt::format("{:.1f}°", measure(score, "roll_max_deg").value_or(log.roll_error.whole().highest.value)),
                 "greatest roll error");
    }
    return fmt::format(R"(<div class="facts">{}</div>)", html);
}

std::string explained_map(const SwimLog& log, const Score& score, Evidence evidence) {
    if (log.track.waypoints().empty()) return "<p>There is no map, because no position reached this report.</p>";
    std::string text = evidence == Evidence::truth
                           ? "The true track from above"
                           : "The track from above as the robot reckoned it, which drifts with any current";
    if (has_data(log.speed.actual)) {
        text += ", coloured by speed through the water";
    } else if (has_data(log.speed.target)) {
        text += ", coloured by the speed asked for";
    }
    text += ". Heading 0 is to the right.";
    if (!log.pauses.empty())
        text += " Rings mark each time that it was told to slow down, by surprise or by its course.";
    if (log.pause_count > log.pauses.size()) {
        text += fmt::format(" Only the longest {} of {} are marked.", log.pauses.size(), count_text(log.pause_count));
    }
    if (score.hovered.size() + score.missed.size() > 0) {
        text +=
            " Rare objects, such as a rope or an amphora, are placed by the simulator; the robot is not told where.";
    }
    return fmt::format("<p>{}</p>{}", text, draw_map(log, score));
}

/// At least `least_span` high, so that a steady quantity looks steady.
Scale scale_for(const Controlled& quantity, double least_span) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Series* series : {&quantity.actual, &quantity.target}) {
        if (!has_data(*series)) continue;
        low = std::min(low, series->whole().lowest.value);
        high = std::max(high, series->whole().highest.value);
    }
    const double padding = std::max(least_span - (high - low), 0.0) / 2;
    return Scale::holding(low - padding, high + padding);
}

std::string control_plots(const SwimLog& log, Evidence evidence) {
    if (log.end == log.begin) return "";
    std::string html = fmt::format("<p>Solid lines are {}, and dashed lines are the autopilot's targets.{}</p>",
                                   evidence == Evidence::truth ? "the true motion" : "what the robot's sensors read",
                                   log.roll.actual.is_thinned() ? " Pale lines reach every peak." : "");
    const auto plot = [&](const Controlled& quantity, double least_span, std::string_view name,
                          std::string_view explanation) {
        if (!has_data(quantity.actual) && !has_data(quantity.target)) return;
        Scale scale = scale_for(quantity, least_span);
        scale.downward = &quantity == &log.depth;
        html += TimePlot{log.begin.value_or(0), log.end, scale}
                    .line(quantity.actual, "#1580b4")
                    .target(quantity.target)
                    .figure(name, explanation);
    };
    plot(log.speed, 0.2, "Speed",
         fmt::format("Forward through the water, in m/s{}. Cruising speed is {:g}.",
                     evidence == Evidence::truth ? "" : ", as the autopilot estimated it", log.cruise));
    plot(log.depth, 0.2, "Depth", "In metres below the surface.");
    plot(log.roll, 6, "Roll", "In degrees; positive is right side down.");
    plot(log.pitch, 6, "Pitch",
         "In degrees; positive is nose down. While the robot holds a depth, it chooses its own pitch.");
    plot(log.heading, 20, "Heading", "In degrees to the left. Turns add up, so 360 is one full circle.");
    return html;
}

std::string explained_postures(const Postures& postures) {
    const std::string drawings = postures.drawings();
    if (drawings.empty()) return "";
    return "<h3>The flippers' posture</h3><p>The robot from the side. Each pair of flippers is drawn where it pointed "
           "most often, over a fan that shows how long it spent at each angle. A flipper pushes the robot away from "
           "its tip: trailing to swim, down to rise, and forward to brake.</p>" +
           drawings;
}

}  // namespace

std::vector<Section> vehicle_sections(const SwimLog& log, const Score& score, Evidence evidence) {
    if (!log.begin) return {{Place::track, "Where it swam", "<p>No attitude reached this report.</p>"}};
    return {{Place::track, "Where it swam", swim_facts(log, score, evidence) + explained_map(log, score, evidence)},
            {Place::control, "How it swam", control_plots(log, evidence) + explained_postures(log.postures)}};
}

}  // namespace wrasse::report
