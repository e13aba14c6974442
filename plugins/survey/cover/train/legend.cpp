#include "cover/train/legend.hpp"

#include "common/tool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace wrasse::survey {
namespace {

constexpr std::size_t most_mask_values = 100'000;

std::string spelling(MaskValue value) {
    if (value.number == MaskValue::no_number) return fmt::format("{:06x}", value.colour);
    const bool grey = value.colour == (value.colour & 0xff) * 0x010101;
    return grey ? std::to_string(value.number) : fmt::format("{} or {:06x}", value.number, value.colour);
}

}  // namespace

Legend::Entry::Entry(const std::string& text, Truth meaning) : word{text}, truth{meaning} {
    static const std::regex forms{R"( *(?:#?([[:xdigit:]]{6})|(\d{1,5})(?:-(\d{1,5}))?) *)"};
    std::smatch parts;
    if (std::regex_match(text, parts, forms) && parts[1].matched) {
        colour = std::stoi(parts[1], nullptr, 16);
    } else if (!parts.empty()) {
        least = std::stoi(parts[2]);
        most = std::stoi(parts[parts[3].matched ? 3 : 2]);
    }
    if (colour < 0 && most < least) {
        throw common::WrongCall{fmt::format("'{}' is no number, range such as 0-5, or colour such as ff8000", text)};
    }
}

bool Legend::Entry::matches(MaskValue value) const {
    return value.colour == colour || (value.number >= least && value.number <= most);
}

Legend::Legend(const std::vector<std::string>& coral_words, const std::vector<std::string>& ignored_words) {
    for (const std::string& word : coral_words) entries_.emplace_back(word, coral);
    for (const std::string& word : ignored_words) entries_.emplace_back(word, ignored);
}

Truth Legend::meaning(MaskValue value) const {
    Truth truth = not_coral;
    for (const Entry& entry : entries_) {
        if (!entry.matches(value)) continue;
        if (truth != not_coral && truth != entry.truth) {
            throw std::runtime_error{fmt::format("its value {} is in both --coral and --ignore", spelling(value))};
        }
        truth = entry.truth;
    }
    return truth;
}

cv::Mat1b Legend::read(const std::filesystem::path& mask) {
    return read_mask(mask, [&](MaskValue value, int count) {
        const auto [tally, is_new] = seen_.try_emplace(value);
        if (is_new) tally->second.truth = meaning(value);
        if (seen_.size() > most_mask_values) throw std::runtime_error{"it has as many colours as a photo"};
        tally->second.pixels += count;
        return tally->second.truth;
    });
}

void Legend::require_both_classes() const {
    if (values(coral).empty()) {
        throw common::WrongCall{fmt::format("no mask has a value of --coral. They have {}", values(not_coral))};
    }
    if (values(not_coral).empty()) {
        throw common::WrongCall{"all of every mask is coral or ignored; some must show what is not coral"};
    }
}

std::string Legend::values(Truth truth) const {
    constexpr std::size_t most_listed = 16;
    double all = 0;
    std::vector<std::pair<std::uint64_t, MaskValue>> chosen;
    for (const auto& [value, tally] : seen_) {
        all += static_cast<double>(tally.pixels);
        if (tally.truth == truth) chosen.emplace_back(tally.pixels, value);
    }
    std::ranges::sort(chosen, std::greater{});
    std::vector<std::string> listed;
    for (const auto& [pixels, value] : chosen) {
        if (listed.size() == most_listed) {
            listed.push_back(fmt::format("and {} more", chosen.size() - most_listed));
            break;
        }
        listed.push_back(fmt::format("{} ({:.1f}%)", spelling(value), 100 * static_cast<double>(pixels) / all));
    }
    return fmt::to_string(fmt::join(listed, ", "));
}

std::vector<std::string> Legend::unused_words() const {
    std::vector<std::string> words;
    for (const Entry& entry : entries_) {
        if (std::ranges::none_of(seen_, [&](const auto& seen) { return entry.matches(seen.first); })) {
            words.push_back(entry.word);
        }
    }
    return words;
}

}  // namespace wrasse::survey
