#include "train/report.hpp"

#include "common/replace_file.hpp"
#include "train/charts.hpp"

#include <fmt/format.h>

#include <cmath>

namespace wrasse::steering {
namespace {

constexpr const char* yaw_colour = "#0b6a88";
constexpr const char* pitch_colour = "#c2571a";
constexpr const char* plain_colour = "#52656e";

constexpr std::string_view report_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Steering network: training</title>
<style>
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; color: #14262e; font: 16px/1.5 system-ui, sans-serif }
h1, h2 { margin: 1.8rem 0 .3rem; color: #0b4a5f }
h3 { margin: .6rem 0; font-size: 1rem }
p, figcaption, small { color: #52656e; overflow-wrap: anywhere }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 24rem), 1fr)); gap: 1rem 3rem }
figure { margin: 0; break-inside: avoid }
figcaption { font-size: .85rem; text-align: center }
figcaption span { white-space: nowrap }
figcaption i { display: inline-block; width: 1.4rem; margin: 0 .3rem .25rem .6rem }
svg { font-size: 11px; text-anchor: middle; fill: #52656e }
polyline { fill: none; stroke-width: 1.6 }
.rule { stroke: #d5dfe3 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; print-color-adjust: exact }
th, td { padding: .25rem 1.5rem .25rem 0; text-align: left; overflow-wrap: anywhere }
.lined tr { border-bottom: 1px solid #d5dfe3 }
.confusion { width: 100%; table-layout: fixed; font-size: .85rem }
.confusion :is(th, td) { height: 2.3rem; padding: 0; text-align: center; line-height: 1.1 }
.confusion small { display: block; font-weight: 400 }
.wrong { border: 1px solid #d5dfe3 }
.right { border: 2px solid #14262e; font-weight: 700 }
</style>
<h1>Steering network: training</h1>
)";

std::string as_text(std::string_view text) {
    std::string html;
    for (const char c : text) html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string{c};
    return html;
}

std::string overview(const Findings& found) {
    const auto [width, columns, rows, stages] = found.model.architecture;
    const double epochs = static_cast<double>(found.progress.step * found.settings.batch) / found.split.training.size();
    return fmt::format(
        "<p>{}A ResNet-18 of width {} on {}×{} images, after {} steps ({:.1f} epochs, {}) on {} frames. Another {} "
        "were "
        "held out for validation.</p><p>{}</p>\n",
        found.finished ? "" : "<b>This run has not finished.</b> ", width, columns, rows, found.progress.step, epochs,
        spell_duration(found.progress.seconds), found.split.training.size(), found.split.validation.size(),
        as_text(found.settings.note));
}

std::string score_table(const Findings& found) {
    const auto row = [](std::string_view name, const HeadScore& head) {
        return fmt::format(
            "<tr><th>{}<td><b>{:.1f}%</b><td>{:.1f}%<td><b>{:.1f}%</b><td>{:.1f}%<td>{:.3f} nats<td>{:.1f}%", name,
            100 * head.accuracy(), 100 * head.constant_accuracy(), 100 * head.accuracy(1),
            100 * head.constant_accuracy(1), head.cross_entropy(), 100 * head.calibration_error());
    };
    return fmt::format(
        "<h2>Validation</h2><p>On {} held-out frames, with dropout on and the mean of {} samples. A network has "
        "learned "
        "something only where it beats an answer that ignores the image.</p><table class=\"lined\"><tr><td><th>Accuracy"
        "<th>Commonest class<th>Within one class<th>Best fixed answer<th>Cross-entropy<th>Calibration "
        "error{}{}</table>\n",
        found.validation.yaw.frames(), found.samples, row("Yaw", found.validation.yaw),
        row("Pitch", found.validation.pitch));
}

std::string curves(const Findings& found) {
    const auto trace = [&](const char* name, const char* colour, float CurvePoint::* value, double unit, bool dashed) {
        Trace line{name, colour, {}, dashed};
        for (const CurvePoint& point : found.progress.curve) line.points.push_back({point.step, point.*value * unit});
        return line;
    };
    Trace rates{"", plain_colour};
    for (const Layer& layer : layers(found.model.architecture)) {
        const double rate = 1 / (1 + std::exp(-found.model.values(dropout_logit(layer))[0]));
        rates.points.push_back({static_cast<double>(rates.points.size() + 1), 100 * rate});
    }
    return "<h2>Curves</h2><p>When validation worsens while training improves, the network is learning its frames by "
           "heart: label more, or stop sooner. Each point of validation uses one sample of some held-out frames.</p>"
           "<section>" +
           line_chart("Cross-entropy, mean of both heads", {"step"}, {"nats"},
                      {trace("training", plain_colour, &CurvePoint::training_cross_entropy, 1, true),
                       trace("validation", plain_colour, &CurvePoint::validation_cross_entropy, 1, false)}) +
           line_chart("Accuracy", {"step"}, {"% of frames", 100},
                      {trace("yaw, training", yaw_colour, &CurvePoint::training_yaw, 100, true),
                       trace("yaw, validation", yaw_colour, &CurvePoint::validation_yaw, 100, false),
                       trace("pitch, training", pitch_colour, &CurvePoint::training_pitch, 100, true),
                       trace("pitch, validation", pitch_colour, &CurvePoint::validation_pitch, 100, false)}) +
           line_chart("Learning rate", {"step"}, {"thousandths"},
                      {trace("", plain_colour, &CurvePoint::learning_rate, 1000, false)}) +
           line_chart("Learned dropout rates", {"convolution"}, {"% of channels"}, {rates}) + "</section>\n";
}

std::string confusions(const Scores& scores) {
    return "<h2>Confusion</h2><p>Frames by label and prediction, shaded by their share of the row.</p><section>" +
           confusion_table("Yaw", scores.yaw, "right", "left") + confusion_table("Pitch", scores.pitch, "down", "up") +
           "</section>\n";
}

std::string calibration(const Scores& scores) {
    const auto chart = [](std::string_view title, const HeadScore& head, const char* colour) {
        Trace right{"accuracy", colour}, frames{"share of all frames", "#9fb1b9"};
        for (const HeadScore::Bin& bin : head.bins()) {
            if (bin.frames == 0) continue;
            right.points.push_back({100 * bin.confidence / bin.frames, 100.0 * bin.right / bin.frames});
            frames.points.push_back({right.points.back()[0], 100.0 * bin.frames / head.frames()});
        }
        return line_chart(title, {"probability of the chosen class, %", 100}, {"% of frames", 100},
                          {{"calibrated", plain_colour, {{0, 0}, {100, 100}}, true}, frames, right});
    };
    return "<h2>Calibration</h2><p>How often the network is right at each level of confidence. Below the diagonal it "
           "is too sure of itself.</p><section>" +
           chart("Yaw", scores.yaw, yaw_colour) + chart("Pitch", scores.pitch, pitch_colour) + "</section>\n";
}

std::string settings_table(const Findings& found) {
    std::string rows;
    const auto add = [&](std::string_view name, std::string_view value) {
        rows += fmt::format("<tr><th>{}<td>{}", name, as_text(value));
    };
    for (const auto& file : found.settings.labels) add("labels", file.string());
    for (const auto& file : found.settings.validation_labels) add("--validate", file.string());
    for (const auto& [name, value] : found.recipe) add(name, value);
    return "<h2>Settings</h2><table class=\"lined\">" + rows + "</table>\n";
}

}  // namespace

void write_report(const std::filesystem::path& folder, const Findings& findings) {
    const Scores& scores = findings.validation;
    const std::string body = scores.yaw.frames() == 0
                                 ? curves(findings)
                                 : score_table(findings) + curves(findings) + confusions(scores) + calibration(scores);
    common::replace_file(folder / "report.html", fmt::format("{}{}{}{}</html>\n", report_head, overview(findings), body,
                                                             settings_table(findings)));
}

void write_metrics(const std::filesystem::path& folder, const Findings& findings) {
    std::vector<std::string> entries;
    const auto add = [&](std::string_view group, std::string_view name, auto value) {
        entries.push_back(fmt::format(R"(  "{}.{}": {})", group, name, value));
    };
    add("training", "frames", findings.split.training.size());
    add("training", "steps", findings.progress.step);
    add("training", "seconds", findings.progress.seconds);
    add("validation", "frames", findings.split.validation.size());
    for (const auto& [name, head] : {std::pair{"yaw", findings.validation.yaw}, {"pitch", findings.validation.pitch}}) {
        if (head.frames() == 0) continue;
        add(name, "accuracy", head.accuracy());
        add(name, "within_one", head.accuracy(1));
        add(name, "constant_accuracy", head.constant_accuracy());
        add(name, "constant_within_one", head.constant_accuracy(1));
        add(name, "cross_entropy", head.cross_entropy());
        add(name, "calibration_error", head.calibration_error());
    }
    common::replace_file(folder / "metrics.json", fmt::format("{{\n{}\n}}\n", fmt::join(entries, ",\n")));
}

std::string spell_duration(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", seconds);
    return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace wrasse::steering
