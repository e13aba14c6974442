#include <wrasse/hosting/setting.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace wrasse::hosting {
namespace {

std::span<const char* const> choices(const wrasse_param& param) { return {param.choices, param.choice_count}; }

bool excludes_min(const wrasse_param& param) { return (param.flags & WRASSE_EXCLUDES_MIN) != 0; }

bool in_range(const wrasse_param& param, double number) {
    return std::isfinite(number) && number <= param.max &&
           (excludes_min(param) ? number > param.min : number >= param.min);
}

std::string spell(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 15).ptr};
}

std::string range(const wrasse_param& param) {
    const bool has_min = std::isfinite(param.min);
    const bool has_max = std::isfinite(param.max);
    if (!has_min) return has_max ? " up to " + spell(param.max) : "";
    const std::string upper = has_max ? (excludes_min(param) ? " and up to " : " to ") + spell(param.max) : "";
    if (excludes_min(param)) return " above " + spell(param.min) + upper;
    return (has_max ? " from " : " of at least ") + spell(param.min) + upper;
}

}  // namespace

std::optional<double> as_number(const Setting& value) {
    if (const auto* real = std::get_if<double>(&value)) return *real;
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
    return std::nullopt;
}

Setting default_of(const wrasse_param& param) {
    const wrasse_value& value = param.initial;
    switch (param.kind) {
        case WRASSE_FLAG:
            return value.integer != 0;
        case WRASSE_INTEGER:
            return value.integer;
        case WRASSE_REAL:
            return value.real;
        case WRASSE_REALS:
            return std::vector<double>(value.reals, value.reals + value.count);
        default:
            return std::string{value.text};
    }
}

std::string requirement(const wrasse_param& param) {
    switch (param.kind) {
        case WRASSE_FLAG:
            return "true or false";
        case WRASSE_INTEGER:
            return "a whole number" + range(param);
        case WRASSE_REAL:
            return "a number" + range(param);
        case WRASSE_REALS:
            return "a list of numbers" + range(param);
        case WRASSE_PATH:
            return "a path";
        default:
            std::string listed;
            for (const char* choice : choices(param))
                listed += (listed.empty() ? "one of " : ", ") + std::string{choice};
            return listed.empty() ? "text" : listed;
    }
}

std::optional<Setting> accept(const wrasse_param& param, Setting value) {
    const std::optional<double> number = as_number(value);
    bool fits = false;
    switch (param.kind) {
        case WRASSE_FLAG:
            fits = std::holds_alternative<bool>(value);
            break;
        case WRASSE_INTEGER:
            if (std::holds_alternative<double>(value) && std::abs(*number) < 0x1p53 && *number == std::floor(*number)) {
                value = static_cast<std::int64_t>(*number);
            }
            fits = std::holds_alternative<std::int64_t>(value) && in_range(param, *number);
            break;
        case WRASSE_REAL:
            fits = number && in_range(param, *number);
            if (fits) value = *number;
            break;
        case WRASSE_REALS: {
            const auto* list = std::get_if<std::vector<double>>(&value);
            fits = list != nullptr && std::ranges::all_of(*list, [&](double each) { return in_range(param, each); });
            break;
        }
        default: {
            const auto* text = std::get_if<std::string>(&value);
            fits = text != nullptr && text->find('\0') == std::string::npos &&
                   (choices(param).empty() || std::ranges::count(choices(param), *text) > 0);
        }
    }
    if (!fits) return std::nullopt;
    return value;
}

wrasse_value as_value(const Setting& setting) {
    wrasse_value value{0, 0, "", nullptr, 0};
    if (const auto* flag = std::get_if<bool>(&setting)) value.integer = *flag ? 1 : 0;
    if (const auto* integer = std::get_if<std::int64_t>(&setting)) value.integer = *integer;
    if (const auto* real = std::get_if<double>(&setting)) value.real = *real;
    if (const auto* text = std::get_if<std::string>(&setting)) value.text = text->c_str();
    if (const auto* list = std::get_if<std::vector<double>>(&setting)) {
        value.reals = list->data();
        value.count = list->size();
    }
    return value;
}

}  // namespace wrasse::hosting
