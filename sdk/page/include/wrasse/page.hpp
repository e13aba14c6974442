/// What the results that people open have in common: a page's frame, style and axes, and users' text kept as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wrasse::page {

/// Plain text as markup, for an element's content or a quoted attribute.
std::string escape(std::string_view text);

/// An image that carries its own data.
std::string embed_jpeg(std::string_view jpeg, std::string_view description);

/// One cell that a spreadsheet shows as text, and never runs as a formula.
std::string csv_text(std::string_view text);

/// A page up to its content. The titles are plain text, and `style` adds to the rules that every page has.
std::string opening(std::string_view title, std::string_view subtitle, std::string_view style);
inline constexpr std::string_view closing = "</main></body></html>\n";

/// A figure that stands out, over its meaning. A row of them goes in an element of class "facts".
std::string fact(std::string_view value, std::string_view meaning);

/// Such as "1 contact" or "1,200 contacts".
std::string counted(std::size_t count, std::string_view noun);

/// With commas between the thousands.
std::string count_text(std::size_t count);

struct Tick {
    double value;
    std::string label;
};

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
double round_step(double least);

/// An axis.
struct Scale {
    double low = 0;
    double high = 1;
    std::vector<Tick> ticks{};
    bool square_root = false;  ///< Leaves room for small values beside a tall peak.
    bool downward = false;     ///< As depth is drawn.

    /// The smallest axis with round ticks that holds both values.
    static Scale holding(double low, double high);
    static Scale percentages() { return {.ticks = {{0, "0%"}, {0.5, "50%"}, {1, "100%"}}}; }
};

}  // namespace wrasse::page
