#include "course.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numbers>
#include <sstream>
#include <utility>

namespace wrasse::mission {
namespace {

constexpr std::uintmax_t max_file_bytes = 1 << 20;
constexpr std::string_view example = "heading 90 deg, depth 4 m, for 60 s";

/// One way to complete "WORD NUMBER UNIT". The bounds are in that unit.
struct Phrase {
    std::string_view word, unit;
    std::optional<double> Leg::* field;
    double scale, low, high;
};

constexpr double pi = std::numbers::pi;
constexpr std::array phrases{
    Phrase{"heading", "deg", &Leg::heading, pi / 180, -360, 360},
    Phrase{"heading", "°", &Leg::heading, pi / 180, -360, 360},
    Phrase{"heading", "rad", &Leg::heading, 1, -6.3, 6.3},
    Phrase{"depth", "m", &Leg::depth, 1, 0, 11'000},
    Phrase{"speed", "", &Leg::speed, 1, 0, 1},
    Phrase{"for", "s", &Leg::duration, 1, 0, 1e6},
    Phrase{"for", "min", &Leg::duration, 60, 0, 1e4},
    Phrase{"for", "m", &Leg::length, 1, 0, 1e6},
    Phrase{"for", "km", &Leg::length, 1000, 0, 1e3},
};

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
    throw std::runtime_error{fmt::format(format, std::forward<Values>(values)...)};
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The words and numbers of one leg, in lower case. "90deg" is two.
class Words {
public:
    explicit Words(std::string text) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            // A comma between digits stays, to be refused as a number: 1,500 has two readings.
            const bool in_number = at > 0 && is_digit(text[at - 1]) && is_digit(text[at + 1]);
            if (text[at] == ',' && !in_number) text[at] = ' ';
            if (text[at] >= 'A' && text[at] <= 'Z') text[at] += 'a' - 'A';
        }
        std::istringstream stream{text};
        for (std::string word; stream >> word;) {
            const std::size_t unit = word.find_first_not_of("+-.,0123456789");
            const bool joined = unit != std::string::npos && unit > 0;
            words_.push_back(joined ? word.substr(0, unit) : word);
            if (joined) words_.push_back(word.substr(unit));
        }
    }

    bool empty() const { return next_ >= words_.size(); }
    std::string_view peek() const { return empty() ? std::string_view{} : words_[next_]; }
    std::string_view take() { return empty() ? std::string_view{} : words_[next_++]; }

private:
    std::vector<std::string> words_;
    std::size_t next_ = 0;
};

double number_after(std::string_view word, std::string_view text) {
    if (text.empty()) refuse("'{}' needs a number after it", word);
    const std::string_view digits = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    double number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, std::chars_format::fixed);
    if (error != std::errc{} || end != digits.end()) {
        refuse("'{}' needs a number such as 4.5 after it, not '{:.40}'", word, text);
    }
    return number;
}

void read_phrase(Words& words, Leg& leg) {
    const std::string_view word = words.take();
    if (std::ranges::count(phrases, word, &Phrase::word) == 0) {
        refuse("'{:.40}' is not heading, depth, speed or for; a leg reads like '{}'", word, example);
    }
    const double number = number_after(word, words.take());
    std::vector<std::string_view> units;
    for (const Phrase& phrase : phrases) {
        if (phrase.word != word) continue;
        units.push_back(phrase.unit);
        if (!phrase.unit.empty() && phrase.unit != words.peek()) continue;
        if (!phrase.unit.empty()) words.take();
        if (std::isnan(number) || number < phrase.low || number > phrase.high) {
            refuse("'{}' must be from {} to {}{}{}, not {}", word, phrase.low, phrase.high,
                   phrase.unit.empty() ? "" : " ", phrase.unit, number);
        }
        if (leg.*phrase.field || (word == "for" && (leg.duration || leg.length))) {
            refuse("'{}' comes twice; end each leg with a semicolon or a new line", word);
        }
        leg.*phrase.field = number * phrase.scale;
        return;
    }
    refuse("'{} {}' needs one of these units: {}", word, number, fmt::join(units, ", "));
}

Leg read_leg(Words& words) {
    Leg leg;
    while (!words.empty()) read_phrase(words, leg);
    if (!leg.duration && !leg.length) refuse("it never ends; add a time or a length, as in 'for 60 s' or 'for 20 m'");
    if (leg.length && leg.speed == 0.0) refuse("at speed 0 it would never end; give it a time, as in 'for 60 s'");
    return leg;
}

void read_version(Words& words) {
    if (words.take() != "version") refuse("a course file is UTF-8 text that begins with the line 'version 1'");
    if (const std::string_view version = words.take(); version != "1" || !words.empty()) {
        refuse("this Wrasse reads courses of version 1, not '{:.40}'", version);
    }
}

/// With a `file`, the text begins with its version.
Course parse(std::string text, const std::optional<std::string>& file) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n';
    }
    Course course;
    bool expects_version = file.has_value();
    std::istringstream lines{text};
    int line_number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++line_number;
        std::istringstream statements{line.substr(0, line.find('#'))};
        for (std::string statement; std::getline(statements, statement, ';');) {
            Words words{statement};
            if (words.empty()) continue;
            try {
                if (std::exchange(expects_version, false)) {
                    read_version(words);
                } else {
                    course.push_back(read_leg(words));
                }
            } catch (const std::runtime_error& error) {
                if (file) refuse("{}:{}: {}", *file, line_number, error.what());
                refuse("leg {}: {}", course.size() + 1, error.what());
            }
        }
    }
    if (course.empty()) refuse("{} has no legs; a leg reads like '{}'", file.value_or("the course"), example);
    return course;
}

}  // namespace

Course parse_course(std::string_view text) { return parse(std::string{text}, std::nullopt); }

Course read_course(const std::filesystem::path& file) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) refuse("cannot read the course {}: {}", file.string(), error.message());
    if (size > max_file_bytes) refuse("{} is over 1 MiB, too large to be a course", file.string());
    std::string text(size, '\0');
    if (!std::ifstream{file}.read(text.data(), std::ssize(text))) refuse("cannot read the course {}", file.string());
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return parse(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0), file.string());
}

}  // namespace wrasse::mission
