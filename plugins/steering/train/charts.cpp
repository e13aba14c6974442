#include "train/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wrasse::steering {
namespace {

// The plotted area, within a picture of 420 by 260.
constexpr double plot_left = 58, plot_right = 400, plot_top = 10, plot_bottom = 218;

struct Scale {
    double step;
    int ticks;

    double share(double value) const { return value / (step * ticks); }
};

Scale scale_for(const Axis& axis, const std::vector<Trace>& traces, int dimension) {
    double most = axis.end.value_or(0);
    for (const Trace& trace : traces) {
        for (const auto& point : trace.points) most = std::max(most, point[dimension]);
    }
    if (most <= 0) most = 1;
    const double decade = std::pow(10, std::floor(std::log10(most / 6)));
    const double rough = most / 6 / decade;
    const double step = decade * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    return {step, static_cast<int>(std::ceil(most / step - 1e-6))};
}

}  // namespace

std::string line_chart(std::string_view title, const Axis& x, const Axis& y, std::vector<Trace> traces) {
    for (Trace& trace : traces) std::erase_if(trace.points, [](const auto& point) { return !std::isfinite(point[1]); });
    std::erase_if(traces, [](const Trace& trace) { return trace.points.empty(); });
    const Scale across = scale_for(x, traces, 0), up = scale_for(y, traces, 1);
    const auto column = [&](double value) { return std::lerp(plot_left, plot_right, across.share(value)); };
    const auto row = [&](double value) { return std::lerp(plot_bottom, plot_top, up.share(value)); };

    std::string svg;
    for (int tick = 0; tick <= up.ticks; ++tick) {
        svg += fmt::format(R"(<path class="rule" d="M{0} {1:.1f}H{2}"/><text x="{0}" y="{1:.1f}" dx="-6" dy="4" )"
                           R"(text-anchor="end">{3:g}</text>)",
                           plot_left, row(tick * up.step), plot_right, tick * up.step);
    }
    for (int tick = 0; tick <= across.ticks; ++tick) {
        svg += fmt::format(R"(<text x="{:.1f}" y="235">{:g}</text>)", column(tick * across.step), tick * across.step);
    }
    svg +=
        fmt::format(R"svg(<text x="229" y="254">{}</text><text transform="translate(11 114)rotate(-90)">{}</text>)svg",
                    x.name, y.name);

    std::string legend;
    for (const Trace& trace : traces) {
        std::string points;
        for (const auto& [at, value] : trace.points) {
            points += fmt::format("{:.1f},{:.1f} ", column(at), row(value));
            if (trace.dashed) continue;
            svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" fill="{}"/>)", column(at), row(value),
                               trace.colour);
        }
        svg += fmt::format(R"(<polyline points="{}" stroke="{}"{}/>)", points, trace.colour,
                           trace.dashed ? R"( stroke-dasharray="5 4")" : "");
        if (trace.name.empty()) continue;
        legend += fmt::format(R"(<span><i style="border-top:2px {} {}"></i>{}</span> )",
                              trace.dashed ? "dashed" : "solid", trace.colour, trace.name);
    }
    return fmt::format(R"(<figure><h3>{0}</h3><svg viewBox="0 0 420 260" role="img" aria-label="{0}">{1}</svg>)"
                       "<figcaption>{2}</figcaption></figure>\n",
                       title, svg, legend);
}

std::string confusion_table(std::string_view title, const HeadScore& score, std::string_view low,
                            std::string_view high) {
    const auto heading = [&](int index) {
        const std::string_view meaning = index == 0 ? low : index == class_count - 1 ? high : "";
        return fmt::format("<th>{} <small>{}</small></th>", index - class_count / 2, meaning);
    };
    std::string rows = R"(<tr><td></td><th colspan="7">Predicted</th></tr><tr><th>Label</th>)";
    for (int predicted = 0; predicted < class_count; ++predicted) rows += heading(predicted);
    for (int label = 0; label < class_count; ++label) {
        rows += "</tr><tr>" + heading(label);
        for (int predicted = 0; predicted < class_count; ++predicted) {
            const int count = score.count(label, predicted);
            const double share = static_cast<double>(count) / std::max(1, score.labelled(label));
            rows += fmt::format(R"(<td class="{}" style="background:rgba(11,74,95,{:.2f});color:{}">{}</td>)",
                                label == predicted ? "right" : "wrong", share, share > 0.6 ? "#fff" : "inherit",
                                count > 0 ? std::to_string(count) : "");
        }
    }
    return fmt::format("<figure><h3>{}</h3><table class=\"confusion\">{}</tr></table></figure>\n", title, rows);
}

}  // namespace wrasse::steering
