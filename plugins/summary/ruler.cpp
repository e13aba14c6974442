#include "ruler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wrasse::summary {

// Two floors lie under H. Over plain ground the members are alike, and noise would look surprising. Over varied ground
// two members may chance to be close, and then every new blend of familiar topics would; so H also counts as at least
// the distance that a quarter of the view makes when it changes between the two members furthest apart.
Ruler::Ruler(Distance distance, double floor)
    : distance_{distance},
      floor_{distance_of_share(distance, floor)},
      floor_over_diameter_{distance_of_share(distance, 0.25) / distance_of_share(distance, 1)} {}

double Ruler::between(const View& a, const View& b) const {
    if (a.mixture.size() == b.mixture.size()) return distance_(a.mixture, b.mixture);
    if (a.mixture.size() > b.mixture.size()) return between(b, a);
    // A view that came with no model cannot be described afresh, and has none of the topics that came after it.
    std::vector<float> widened(a.mixture.begin(), a.mixture.end());
    widened.insert(widened.end() - (widened.empty() ? 0 : 1), b.mixture.size() - a.mixture.size(), 0);
    return distance_(widened, b.mixture);
}

double Ruler::nearest(const View& view, const Views& members) const {
    double least = INFINITY;
    for (const View& member : members) least = std::min(least, between(view, member));
    return least;
}

double Ruler::spacing(const Views& members) const { return range_of_distances(members).least; }

double Ruler::mean_spacing(const Views& members) const {
    if (members.size() < 2) return floor_;
    std::vector<double> gaps(members.size(), INFINITY);
    for (std::size_t i = 0; i < members.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double distance = between(members[i], members[j]);
            gaps[i] = std::min(gaps[i], distance);
            gaps[j] = std::min(gaps[j], distance);
        }
    }
    return std::max(floor_, std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size()));
}

double Ruler::unit(const Views& members) const {
    const auto [spacing, diameter] = range_of_distances(members);
    return 2 * std::max({spacing, floor_, floor_over_diameter_ * diameter});
}

Surprise Ruler::score(const View& view, const Views& members) const {
    if (members.empty()) return {};
    const double surprise = nearest(view, members);
    return {surprise, surprise / unit(members)};
}

void Ruler::drop_least_distinct(Views& views) const {
    std::vector<double> gaps(views.size(), INFINITY);  // To the nearest view picked so far.
    std::size_t picked = views.size() - 1;
    for (std::size_t round = 1; round < views.size(); ++round) {
        gaps[picked] = -1;
        for (std::size_t i = 0; i < views.size(); ++i) {
            if (gaps[i] > 0) gaps[i] = std::min(gaps[i], between(views[i], views[picked]));
        }
        picked = std::ranges::max_element(gaps) - gaps.begin();
    }
    views.erase(views.begin() + picked);
}

Ruler::Range Ruler::range_of_distances(const Views& members) const {
    if (members.size() < 2) return {0, 0};
    Range range{INFINITY, 0};
    for (std::size_t i = 0; i < members.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double distance = between(members[i], members[j]);
            range = {std::min(range.least, distance), std::max(range.most, distance)};
        }
    }
    return range;
}

}  // namespace wrasse::summary
