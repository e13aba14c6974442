#include "graph/fault.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <utility>

namespace wrasse {
namespace {

constexpr std::size_t max_faults = 500;
constexpr std::size_t max_choices_listed = 16;
constexpr std::size_t max_shortlist = 256;
constexpr std::size_t max_letters_compared = 64;

/// Levenshtein's distance, blind to letter case.
std::size_t edits(std::string_view from, std::string_view to) {
    from = from.substr(0, max_letters_compared);
    to = to.substr(0, max_letters_compared);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t index = 1; index < row.size(); ++index) {
            const bool differs = std::tolower(letter) != std::tolower(static_cast<unsigned char>(to[index - 1]));
            diagonal = std::exchange(row[index], std::min({row[index] + 1, row[index - 1] + 1, diagonal + differs}));
        }
    }
    return row.back();
}

/// How many letters the two do not have in common, in any order: a quick sign of how far apart they are.
int unshared_letters(std::string_view from, std::string_view to) {
    std::array<int, 32> surplus{};  // Five bits of a letter are blind to its case.
    for (const char letter : from.substr(0, max_letters_compared)) ++surplus[letter & 31];
    for (const char letter : to.substr(0, max_letters_compared)) --surplus[letter & 31];
    return std::transform_reduce(surplus.begin(), surplus.end(), 0, std::plus{}, [](int n) { return std::abs(n); });
}

/// The first of those that are equally near. Only a shortlist is compared closely, since a large graph may have
/// hundreds of faults among thousands of names.
const std::string& nearest_name(std::string_view unknown, const std::vector<std::string>& names) {
    std::vector<std::pair<std::size_t, std::size_t>> ranks;  // A distance, and an index
    ranks.reserve(names.size());
    for (const std::string& name : names) ranks.emplace_back(unshared_letters(unknown, name), ranks.size());
    if (ranks.size() > max_shortlist) {
        std::ranges::nth_element(ranks, ranks.begin() + max_shortlist);
        ranks.resize(max_shortlist);
    }
    for (auto& [distance, index] : ranks) distance = edits(unknown, names[index]);
    return names[std::ranges::min(ranks).second];
}

std::string list(const std::set<Fault>& faults) {
    std::vector<std::string> lines;
    std::ranges::transform(faults, std::back_inserter(lines), &Fault::text);
    return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace

std::string Fault::text() const {
    if (place.line == 0) return fmt::format("{}: {}", place.file, cause);
    return fmt::format("{}:{}:{}: {}", place.file, place.line, place.column, cause);
}

WrongGraph::WrongGraph(const std::set<Fault>& found) : std::runtime_error{list(found)}, faults{found} {}

void Faults::add(Fault fault) {
    if (faults_.size() == max_faults) fault.cause += fmt::format(" (checking stops after {} faults)", max_faults);
    faults_.insert(std::move(fault));
    if (faults_.size() > max_faults) throw_if_any();
}

void Faults::throw_if_any() const {
    if (!faults_.empty()) throw WrongGraph{faults_};
}

std::string suggestion(std::string_view unknown, const std::vector<std::string>& valid) {
    if (valid.empty()) return "";
    const std::string& nearest = nearest_name(unknown, valid);
    if (edits(unknown, nearest) <= std::max<std::size_t>(2, unknown.size() / 3)) {
        return fmt::format("; did you mean '{}'?", nearest);
    }
    if (valid.size() > max_choices_listed) return fmt::format("; the nearest is '{}'", nearest);
    return fmt::format("; choose from {}", fmt::join(valid, ", "));
}

}  // namespace wrasse
