#include "sections.hpp"

#include "markup.hpp"
#include "measures.hpp"
#include "pictures.hpp"
#include "plot.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wrasse::report {
namespace {

using Probabilities = std::array<float, steering_classes>;

/// From class -3 to +3: ColorBrewer's PuOr, which the colour-blind can read, around a grey.
constexpr std::array<const char*, steering_classes> class_colours{"#542788", "#8073ac", "#b2abd2", "#c4ccd0",
                                                                  "#fdb863", "#e08214", "#b35806"};

struct Axis {
    const char* name;
    const char* negative;
    const char* positive;

    std::string turn(int steps) const {
        return steps == 0 ? "straight" : fmt::format("{} {}", steps < 0 ? negative : positive, std::abs(steps));
    }
};
constexpr Axis yaw_axis{"Yaw", "right", "left"};
constexpr Axis pitch_axis{"Pitch", "down", "up"};

/// From -3 to 3. A tie goes to the gentler turn.
int likeliest(const Probabilities& probabilities) {
    return std::ranges::max({0, -1, 1, -2, 2, -3, 3}, {}, [&](int c) { return probabilities[c + straight_ahead]; });
}

/// Beside the five trials of Table II.
std::string survey_table(const Score& score) {
    std::string rows;
    const auto row = [&](std::string_view meaning, std::string_view name, const auto& text, std::string_view paper) {
        if (const auto value = measure(score, name)) {
            rows += fmt::format("<tr><td>{}<td><b>{}</b><td>{}", meaning, text(*value), paper);
        }
    };
    const auto share = [](double value) { return fmt::format("{:.1f}%", 100 * value); };
    const auto metres = [](double value) { return fmt::format("{:.2f} m", value); };
    row("Time", "duration_s", duration_text, "39 min 55 s");
    row("Distance swum", "distance_m", distance_text, "1.08 km");
    row("Contacts", "contacts", [](double value) { return fmt::format("{:.0f}", value); }, "Divers stepped in twice");
    row("Frames with over 10% coral", "coral_over_10pct", share, "92.6% to 100%");
    row("Frames with over 25% coral", "coral_over_25pct", share, "67.1% to 88.5%");
    row("Mean distance to the nearest obstacle ahead", "nearest_obstacle_mean_m", metres, "0.34 m to 0.55 m");
    row("Share of the track over new ground", "new_ground_share", share, "Not given");
    if (rows.empty())
        return "<p>Coral cover and the distance to obstacles need ground truth, which this dive lacks.</p>";
    return fmt::format(
        R"(<table class="survey"><tr><th><th>This dive<th>Five ocean trials by Manderson et al., 2018{}</table>)"
        "<p>The aim is to stay close over coral without touching it. The two columns are not comparable: one is "
        "from a simulator's ground truth, and the other from images of a real reef.</p>",
        rows);
}

/// From the middle of the picture, a step for each class. `degrees` turns a positive arrow clockwise from the right.
std::string arrow(int steps, int degrees, std::string_view colour) {
    if (steps == 0) return "";
    return fmt::format(R"svg(<path fill="{}" transform="rotate({})" d="M0-1.5H{}v-3l8 4.5-8 4.5v-3H0z"/>)svg", colour,
                       steps > 0 ? degrees : degrees + 180, 14 * std::abs(steps) - 8);
}

/// Left turns stand on the left, and so do upward ones.
std::string class_bars(const Probabilities& probabilities, const Axis& axis) {
    std::string bars;
    for (int k = steering_classes; k-- > 0;) {
        bars += fmt::format(R"(<span title="{}: {}"><i style="--c:{};--h:{:.0f}%"></i></span>)",
                            axis.turn(k - straight_ahead), percent_text(probabilities[k]), class_colours[k],
                            100 * probabilities[k]);
    }
    return fmt::format(
        R"(<div class="head"><div class="bars">{}</div><small><span>{}</span><span>{}</span></small></div>)", bars,
        axis.positive, axis.negative);
}

std::string predicted_gallery(const std::vector<PredictedFrame>& frames) {
    std::string cards;
    for (const auto& [time, steering, pixels] : frames) {
        const int yaw = likeliest(steering.yaw);
        const int pitch = likeliest(steering.pitch);
        const std::string moment = clock_text(to_seconds(Time{time}), 1);
        cards += fmt::format(
            R"(<figure><div class="steered">{}<svg viewBox="-50 -50 100 100" stroke="#14262e" stroke-width=".6">{}{})"
            R"(<circle r="2.5" fill="#fff"/></svg></div><figcaption><div>{}<small>Yaw {}, pitch {}</small>)"
            "<small>Uncertainty {}</small></div>{}{}</figcaption></figure>\n",
            embed(pixels, "The view at " + moment), arrow(yaw, 180, "#ffd23c"), arrow(pitch, 270, "#ff6b57"), moment,
            yaw_axis.turn(yaw), pitch == 0 ? "level" : pitch_axis.turn(pitch), percent_text(uncertainty(steering)),
            class_bars(steering.yaw, yaw_axis), class_bars(steering.pitch, pitch_axis));
    }
    return fmt::format(R"(<div class="gallery">{}</div>)", cards);
}

std::string predictions_over_time(const PredictionLog& log) {
    if (log.predictions < 2) return "";
    const Series::Bucket whole = log.yaw.uncertainty.whole();
    const TimePlot blank{whole.first, whole.last, Scale::percentages()};
    const auto classes = [&](const PredictionLog::Head& head, const Axis& axis) {
        TimePlot plot = blank;
        for (int k = 0; k < steering_classes; ++k) plot.layer(head.probabilities[k], class_colours[k]);
        return plot.figure(axis.name, fmt::format("The probability of each turn: orange is {}, grey straight on, and "
                                                  "purple {}. Darker is sharper.",
                                                  axis.positive, axis.negative));
    };
    TimePlot doubt = blank;
    doubt.line(log.yaw.uncertainty, "#0b5f8a").line(log.pitch.uncertainty, "#b8480a");
    return "<h3>Predictions over time</h3>" + classes(log.yaw, yaw_axis) + classes(log.pitch, pitch_axis) +
           doubt.figure("Uncertainty", "Of yaw in blue, and of pitch in red. 0% is sure, and 100% is no idea.");
}

}  // namespace

std::vector<Section> steering_sections(const PredictionLog& log, const Score& score) {
    std::string html = survey_table(score);
    if (log.invalid > 0) {
        html += fmt::format(R"(<p class="alert">Left out for holding no probabilities: {}.</p>)",
                            counted(log.invalid, "prediction"));
    }
    if (log.predictions == 0) {
        html += "<p>No prediction reached this report.</p>";
    } else {
        html += fmt::format(
            "<h3>Frames and their predictions</h3><p>Evenly spaced among {}. Each gets one of seven turns in yaw "
            "(the yellow arrow) and in pitch (the red), before any smoothing; a longer arrow is a sharper turn. The "
            "bars show the probability of each.</p>{}<h3>Where it was least certain</h3><p>Views like these are the "
            "most useful to label next.</p>{}{}",
            counted(log.predictions, "frame"), predicted_gallery(log.evenly_spaced(6)),
            predicted_gallery(log.least_certain(3)), predictions_over_time(log));
    }
    return {{Place::steering, "How it steered", html}};
}

}  // namespace wrasse::report
