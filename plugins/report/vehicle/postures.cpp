#include "postures.hpp"

#include "markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace wrasse::report {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double hovering_below = 0.1;
constexpr double fast_from = 0.5;

/// About the origin, on a robot that faces right. A wedge's area is in proportion to its count.
std::string draw_flipper(std::span<const double> rose) {
    constexpr double reach = 62;
    const double step = 360.0 / static_cast<double>(rose.size());
    const auto commonest = std::ranges::max_element(rose);
    if (*commonest == 0) return "";
    std::string svg;
    for (std::size_t i = 0; i < rose.size(); ++i) {
        const double radius = reach * std::sqrt(rose[i] / *commonest);
        if (radius < 4) continue;
        const double half_width = radius * std::tan(full_turn / 2 / static_cast<double>(rose.size()));
        svg += fmt::format(R"svg(<path transform="rotate({:g})" d="M0 0l-{:.1f} -{:.1f}v{:.1f}z"/>)svg",
                           -step * static_cast<double>(i), radius, half_width, 2 * half_width);
    }
    return svg + fmt::format(R"svg(<g fill="#14262e" fill-opacity="1"><path transform="rotate({:g})" )svg"
                             R"(d="M0 -3L-58 -1V1L0 3z"/><circle r="5"/></g>)",
                             step * static_cast<double>(rose.begin() - commonest));
}

}  // namespace

void Postures::add(const FlipperCommand& command, double v) {
    Pace& pace = paces_[v < hovering_below ? 0 : v < fast_from ? 1 : 2];
    ++pace.samples;
    for (std::size_t i = 0; i < command.offset.size(); ++i) {
        if (!std::isfinite(command.offset[i])) continue;
        const long direction = std::lround(std::remainder(command.offset[i], full_turn) / full_turn * directions);
        ++pace.pairs[i % 3][(direction + directions) % directions];
    }
}

std::string Postures::drawings() const {
    const double samples = paces_[0].samples + paces_[1].samples + paces_[2].samples;
    if (samples == 0) return "";
    const std::array<std::pair<const char*, std::string>, 3> captions{
        {{"Hovering", "under " + percent_text(hovering_below)},
         {"Slow", percent_text(hovering_below) + " to " + percent_text(fast_from)},
         {"Fast", "over " + percent_text(fast_from)}}};
    std::string html;
    for (std::size_t i = 0; i < paces_.size(); ++i) {
        if (paces_[i].samples == 0) continue;
        std::string flippers;
        for (int x = 255; const Rose& rose : paces_[i].pairs) {
            flippers += fmt::format(R"svg(<g transform="translate({} 80)" fill="#3a9bc8" fill-opacity=".6">{}</g>)svg",
                                    x, draw_flipper(rose));
            x -= 90;
        }
        html += fmt::format(
            R"(<figure><svg role="img" aria-label="The flippers: {0}" viewBox="0 0 340 160">)"
            R"(<path fill="#f3dc8c" stroke="#b3983f" d="M52 62H272q26 0 26 18t-26 18H52q-8 0-8-8V70q0-8 8-8z"/>{1})"
            R"(<text x="332" y="16" text-anchor="end" fill="#52656e">forward →</text></svg>)"
            "<figcaption><div><b>{0}:</b> {2} of the dive<small>Asked for {3} of cruising speed</small></div>"
            "</figcaption></figure>\n",
            captions[i].first, flippers, percent_text(paces_[i].samples / samples), captions[i].second);
    }
    return fmt::format(R"(<div class="gallery postures">{}</div>)", html);
}

}  // namespace wrasse::report
