#include <wrasse/page.hpp>

#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <cmath>

namespace wrasse::page {
namespace {

constexpr std::string_view common_style = R"css(
:root { --ink: #14262e; --soft: #52656e; --rule: #d5dfe3; --wash: #f2f6f7; --sea: #0b4a5f; --alert: #a33c00 }
* { box-sizing: border-box; -webkit-print-color-adjust: exact; print-color-adjust: exact }
body { margin: 0; color: var(--ink); background: #fff; font: 16px/1.5 system-ui, sans-serif }
header, main { padding: 0 max(1rem, 50% - 35rem) }
header { padding-block: 2rem 1.6rem; color: #fff; background: var(--sea) }
header p { margin: .2rem 0 0; color: #cfe6ee; overflow-wrap: anywhere }
main { padding-bottom: 3rem }
h1 { margin: 0; font-size: 2rem; line-height: 1.2 }
h2 { margin: 2.6rem 0 .4rem; font-size: 1.4rem; color: var(--sea) }
h3 { margin: 1.5rem 0 .2rem; font-size: 1.05rem }
h2, h3, h2 + p, h3 + p { break-after: avoid }
main p { max-width: 52rem; margin: .2rem 0 .9rem; color: var(--soft) }
figure { margin: 0 }
figure, tr, svg { break-inside: avoid }
img { display: block }

.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .7rem; margin: 1.5rem 0 1rem }
.facts div { padding: .7rem .9rem; border-radius: 6px; background: var(--wash); color: var(--soft); font-size: .9rem }
.facts b { display: block; color: var(--ink); font-size: 1.6rem; line-height: 1.3 }

th, td { padding: .3rem 0 .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: right }
th { color: var(--soft); font-weight: 400; vertical-align: bottom }
tr > :first-child { padding-left: 0; text-align: left; overflow-wrap: anywhere }
main .notice { max-width: none; margin-top: 1.5rem; padding: .6rem .9rem; border-left: 4px solid var(--alert);
               background: #fdf2ea; color: var(--ink); overflow-wrap: anywhere }
main .notice.calm { border-color: var(--sea); background: #e6f2f6 }
.alert { color: var(--alert); fill: var(--alert); font-weight: 700 }
@media print {
    html { font-size: 12px }
    body { font-size: 1rem }
    header { padding-top: 0; color: var(--sea); background: none }
    header p { color: var(--soft) }
}
)css";

}  // namespace

std::string escape(std::string_view text) {
    std::string html;
    for (const char c : text) {
        if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
            html += c;
        } else {
            html += fmt::format("&#{};", static_cast<int>(c));
        }
    }
    return html;
}

std::string embed_jpeg(std::string_view jpeg, std::string_view description) {
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    std::string text(Base64(jpeg.begin()), Base64(jpeg.end()));
    text.append((4 - text.size() % 4) % 4, '=');
    return fmt::format(R"(<img alt="{}" src="data:image/jpeg;base64,{}">)", escape(description), text);
}

std::string csv_text(std::string_view text) {
    const std::size_t start = text.find_first_not_of(' ');
    std::string cell = start != std::string_view::npos && text.find_first_of("=+-@\t\r\n") == start ? "'" : "";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string opening(std::string_view title, std::string_view subtitle, std::string_view style) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en-GB"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}{4}{1}</title><style>{2}{3}</style></head>
<body><header><h1>{0}</h1><p>{1}</p></header><main>
)",
                       escape(title), escape(subtitle), common_style, style, subtitle.empty() ? "" : ": ");
}

std::string fact(std::string_view value, std::string_view meaning) {
    return fmt::format("<div><b>{}</b>{}</div>", escape(value), escape(meaning));
}

std::string count_text(std::size_t count) {
    return count < 1000 ? fmt::to_string(count) : fmt::format("{},{:03}", count_text(count / 1000), count % 1000);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

Scale Scale::holding(double low, double high) {
    if (high <= low) high = low + 1;
    const double step = round_step((high - low) / 4);
    const double first = std::floor(low / step);
    const int steps = static_cast<int>(std::ceil(high / step) - first);
    Scale scale{.low = first * step, .high = (first + steps) * step};
    for (int i = 0; i <= steps; ++i)
        scale.ticks.push_back({(first + i) * step, fmt::format("{:g}", (first + i) * step)});
    return scale;
}

}  // namespace wrasse::page
