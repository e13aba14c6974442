#include "graph/duration.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>

namespace wrasse {

std::optional<Time> parse_duration(std::string text) {
    const std::map<std::string, double> units{{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    double number = 0;
    std::string rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    std::erase(rest, ' ');
    const auto unit = units.find(rest);
    const double seconds = unit == units.end() ? 0 : number * unit->second;
    if (seconds >= 1e-9 && seconds <= 1e8) return from_seconds(seconds);
    return std::nullopt;
}

}  // namespace wrasse
