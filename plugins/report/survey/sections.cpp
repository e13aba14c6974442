#include "sections.hpp"

#include "markup.hpp"
#include "pictures.hpp"
#include "plot.hpp"
#include "track_figure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wrasse::report {
namespace {

constexpr const char* coral_colour = "#d55e00";
constexpr const char* obstacle_colour = "#0b5f8a";

std::size_t count_of(const Series& series) { return series.buckets().empty() ? 0 : series.whole().count; }

/// Without a list of contents, a stream is taken to be there.
bool lacks(const Survey& survey, std::string_view stream) {
    const Array<DiveStream>& streams = survey.contents.streams;
    return !streams.empty() &&
           std::ranges::none_of(streams, [&](const DiveStream& each) { return each.name == stream; });
}

/// Each is plain text, and empty if the figure was measured.
struct Reasons {
    std::string cover, obstacles, distance;

    explicit Reasons(const Survey& survey) {
        const SurveyLog& log = survey.log;
        if (log.frames == 0) {
            cover = obstacles = "The dive has no forward camera.";
        } else {
            if (count_of(log.coral) == 0)
                cover = "There is no coral classifier: fit one with wrasse train, and set cover.model.";
            if (lacks(survey, "right")) {
                obstacles = "The dive has one forward camera, and stereo needs two.";
            } else if (log.pairs == 0) {
                obstacles = "Stereo needs range.calibration, and left and right frames of the same moments.";
            } else if (count_of(log.nearest) == 0) {
                obstacles = "No stereo pair showed anything solid.";
            }
        }
        const Trajectory& track = survey.trajectory;
        const auto tracked = std::ranges::count(track.fixes, true, &Fix::tracked);
        if (track.fixes.empty()) {
            distance = "The dive has no downward camera. If its one camera looks down, set dive.looks=down.";
        } else if (2 * tracked < std::ssize(track.fixes)) {
            distance = "The floor was lost in most frames.";
        } else if (!track.in_metres) {
            distance = track.scale.view();
        }
    }
};

/// A figure, with how it was come by; or the reason that there is none.
std::string table_row(std::string_view meaning, const std::string& reason, const auto& figure, std::string_view paper) {
    const std::string cell =
        reason.empty() ? figure()
                       : fmt::format(R"(<span class="alert">Not measured</span><small>{}</small>)", escape(reason));
    return fmt::format("<tr><td>{}<td>{}<td>{}", meaning, cell, paper);
}

std::string table_two(const Survey& survey) {
    const std::map<std::string, double> metrics = survey_metrics(survey);
    const Reasons reasons{survey};
    const SurveyLog& log = survey.log;
    const auto share = [&](const char* name) {
        return [&, name] { return fmt::format("<b>{:.1f}%</b>", 100 * metrics.at(name)); };
    };
    const auto distance = [&] {
        const double guessed = survey.trajectory.guessed_distance;
        return fmt::format("<b>{}</b>{}", distance_text(metrics.at("distance_m")),
                           guessed > 0 ? "<small>Of which " + distance_text(guessed) + " was guessed</small>" : "");
    };
    const auto nearest = [&] {
        return fmt::format("<b>{:.2f} m</b><small>{} of {} showed one</small>", metrics.at("nearest_obstacle_mean_m"),
                           count_text(count_of(log.nearest)), counted(log.pairs, "pair"));
    };
    return R"(<table class="survey measured"><tr><th><th>This dive<th>Five ocean trials by Manderson et al., 2018)" +
           table_row(
               "Time", "", [&] { return "<b>" + duration_text(metrics.at("duration_s")) + "</b>"; },
               "6 min 30 s to 11 min 10 s") +
           table_row("Distance travelled", reasons.distance, distance, "150 m to 280 m") +
           table_row("Frames with over 10% coral", reasons.cover, share("coral_over_10pct"), "92.6% to 100%") +
           table_row("Frames with over 25% coral", reasons.cover, share("coral_over_25pct"), "67.1% to 88.5%") +
           table_row("Mean distance to the nearest obstacle", reasons.obstacles, nearest, "0.34 m to 0.55 m") +
           "</table>";
}

std::string provenance(const Contents& contents) {
    std::string html;
    for (const auto& [name, source] : contents.streams) {
        html += fmt::format("{}{} is {}", html.empty() ? "<p><small>In this dive, " : ", ", escape(name.view()),
                            escape(source.view()));
    }
    if (!html.empty()) html += ".</small></p>";
    if (!contents.simulated) return html;
    return R"(<p class="notice calm"><b>This dive was simulated.</b> Its figures are measured from the images, as a )"
           "real dive's are, but are not comparable with those from the ocean.</p>" +
           html;
}

/// Over this many ns with no value, a line is broken.
std::int64_t longest_gap(const SurveyLog& log, std::size_t values) {
    return 3 * (log.end - log.begin) / static_cast<std::int64_t>(std::max<std::size_t>(values, 2) - 1) / 2;
}

std::string figure_nine(const SurveyLog& log) {
    std::string html;
    if (count_of(log.coral) > 1) {
        html += TimePlot{log.begin, log.end, Scale::percentages()}
                    .guide(0.1)
                    .guide(0.25)
                    .line(log.coral, coral_colour)
                    .figure("Coral cover",
                            fmt::format(
                                "The share of each frame that is coral: {} on average. The dashes are at 10% and 25%.",
                                percent_text(log.coral.whole().mean().value)));
    }
    if (count_of(log.nearest) > 1) {
        const Series::Bucket whole = log.nearest.whole();
        html += TimePlot{log.begin, log.end, Scale::holding(0, whole.highest.value)}
                    .guide(whole.mean().value)
                    .broken_line(log.nearest, obstacle_colour, longest_gap(log, log.pairs))
                    .figure("Distance to the nearest obstacle",
                            fmt::format("In metres from the left camera, with the mean dashed. The nearest was {:.2f} "
                                        "m, at {}. The line breaks where nothing was seen.",
                                        whole.lowest.value, clock_text(to_seconds(Time{whole.lowest.time}), 1)));
    }
    return html;
}

/// Divided by its greatest size, and times `sign`.
Series normalised(const Series& series, double sign) {
    const Series::Bucket whole = series.whole();
    const double greatest = std::max({whole.highest.value, -whole.lowest.value, 1e-9});
    Series scaled;
    for (const Series::Bucket& bucket : series.buckets())
        scaled.add(bucket.mean().time, sign * bucket.mean().value / greatest);
    return scaled;
}

std::string figure_ten(const SurveyLog& log) {
    const auto& [begin, bearing, coral_side, turn] = log.sample;
    if (count_of(turn) < 2) {
        return count_of(log.coral) + count_of(log.nearest) > 1
                   ? "<p>The dive has neither steering commands nor an IMU, so its turns cannot be set against what it "
                     "saw.</p>"
                   : "";
    }
    const char* action = log.has_yaw_classes ? "yaw action" : "rate of turn";
    const auto figure = [&](const Series& side, const char* colour, const char* thing, const char* line,
                            const Correlation& correlation, double sign) {
        if (count_of(side) < 2) return std::string{};
        const auto r = correlation.value();
        return TimePlot{
            *begin, turn.whole().last, {.low = -1, .high = 1, .ticks = {{-1, "Right"}, {0, "0"}, {1, "Left"}}}}
            .line(normalised(turn, sign), "#8b999f")
            .broken_line(normalised(side, 1), colour, 2 * longest_gap(log, log.frames))
            .figure(fmt::format("{} and turns", thing),
                    fmt::format(
                        "{}, and in grey the {}{}, each scaled to its peak over this sample.{}", line, action,
                        sign < 0 ? " inverted, so that the lines agree where it turned away"
                                 : ", so that the lines agree where it turned towards it",
                        r ? fmt::format(" Over the whole dive the two lines' correlation is {:.2f}.", sign * *r) : ""));
    };
    return "<h3>What it turned for</h3>" +
           figure(bearing, obstacle_colour, "Obstacles", "In blue their mean bearing, weighted by nearness",
                  log.turn_with_obstacles, -1) +
           figure(coral_side, coral_colour, "Coral", "In orange the side on which it lay", log.turn_with_coral, 1);
}

std::string figure_eleven(const SurveyLog& log) {
    std::string cards;
    for (const auto& [time, coral, pixels] : log.overlays(6)) {
        const std::string moment = clock_text(to_seconds(Time{time}), 1);
        cards += fmt::format("<figure>{}<figcaption><div>{}<small>{} coral</small></div></figcaption></figure>\n",
                             embed(pixels, "The coral at " + moment), moment, percent_text(coral));
    }
    if (cards.empty()) return "";
    return R"(<h3>What counted as coral</h3><p>Evenly spaced frames, with red over what the classifier took for coral.</p><div class="gallery">)" +
           cards + "</div>";
}

}  // namespace

std::map<std::string, double> survey_metrics(const Survey& survey) {
    const Reasons reasons{survey};
    const SurveyLog& log = survey.log;
    const Trajectory& track = survey.trajectory;
    std::map<std::string, double> metrics{{"duration_s", to_seconds(Time{log.end - log.begin})}};
    if (!track.fixes.empty())
        metrics["duration_s"] = std::max(metrics["duration_s"], track.fixes.end()[-1].time - track.fixes[0].time);
    if (reasons.distance.empty()) metrics["distance_m"] = track.tracked_distance + track.guessed_distance;
    if (reasons.obstacles.empty()) metrics["nearest_obstacle_mean_m"] = log.nearest.whole().mean().value;
    if (reasons.cover.empty()) {
        const auto frames = static_cast<double>(count_of(log.coral));
        metrics["coral_mean"] = log.coral.whole().mean().value;
        metrics["coral_over_10pct"] = static_cast<double>(log.over_10) / frames;
        metrics["coral_over_25pct"] = static_cast<double>(log.over_25) / frames;
    }
    return metrics;
}

std::vector<Section> survey_sections(const Survey& survey) {
    const SurveyLog& log = survey.log;
    return {{Place::overview, "The dive in figures", table_two(survey) + provenance(survey.contents)},
            {Place::track, "The track, from the downward camera", track_figure(survey.trajectory)},
            {Place::steering, "The view ahead", figure_nine(log) + figure_ten(log) + figure_eleven(log)}};
}

}  // namespace wrasse::report
