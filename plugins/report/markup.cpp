#include "markup.hpp"

#include <cmath>

#include <fmt/format.h>

namespace wrasse::report {

std::string clock_text(double seconds, int decimals) {
    const double scale = std::pow(10, decimals);
    const double rounded = std::round(std::abs(seconds) * scale) / scale;
    const auto minutes = static_cast<long long>(rounded / 60);
    const std::string rest =
        fmt::format("{:0{}.{}f}", std::fmod(rounded, 60), decimals == 0 ? 2 : decimals + 3, decimals);
    const char* sign = seconds < 0 ? "-" : "";
    if (minutes < 60) return fmt::format("{}{}:{}", sign, minutes, rest);
    return fmt::format("{}{}:{:02}:{}", sign, minutes / 60, minutes % 60, rest);
}

std::string duration_text(double seconds) {
    const long long whole = std::llround(seconds);
    if (whole < 60) return fmt::format("{:.{}f} s", seconds, whole < 10 ? 1 : 0);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string distance_text(double metres) {
    if (metres >= 999.5) return fmt::format("{:.2f} km", metres / 1000);
    return fmt::format("{:.{}f} m", metres, metres < 9.95 ? 1 : 0);
}

std::string percent_text(double share) {
    return share > 0 && share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", 100 * share);
}

}  // namespace wrasse::report
