#include "surprise.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse::summary {

double Ruler::nearest(const View& view, const Views& members) const {
    double least = INFINITY;
    for (const View& member : members) least = std::min(least, between(view, member));
    return least;
}

double Ruler::spacing(const Views& members) const {
    if (members.size() < 2) return 0;
    double least = INFINITY;
    for (std::size_t i = 0; i < members.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) least = std::min(least, between(members[i], members[j]));
    }
    return least;
}

Surprise Ruler::score(const View& view, const Views& members) const {
    if (members.empty()) return {};
    const double surprise = nearest(view, members);
    return {surprise, surprise / (2 * std::max(floor, spacing(members)))};
}

}  // namespace wrasse::summary
