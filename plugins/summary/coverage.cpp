#include "coverage.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse::summary {
namespace {

bool has_member(const Summary& summary, const View& view) {
    return std::ranges::count(summary.members, view.time, &SummaryMember::time) > 0;
}

double hellinger_of_words(const View& a, const View& b) {
    double overlap = 0;
    for (std::size_t i = 0, j = 0; i < a.words.size(); ++i) {
        while (j < b.words.size() && b.words[j] < a.words[i]) ++j;
        if (j < b.words.size() && b.words[j] == a.words[i]) overlap += std::sqrt(a.shares[i] * b.shares[j]);
    }
    return std::sqrt(std::max(0.0, 1 - overlap));
}

}  // namespace

void Coverage::add(const View& view, const Summary& summary) {
    constexpr std::size_t most_odd = 256;

    sample_.offer([&] { return view; });
    oddest_.push_back(view);
    if (oddest_.size() > most_odd) oddest_.erase(std::ranges::min_element(oddest_, {}, &View::perplexity));

    summary_ = summary;
    named_.push_back(view);
    std::erase_if(named_, [&](const View& named) {
        return !has_member(summary, named) && std::ranges::count(summary.candidates, named.time) == 0;
    });
}

std::optional<Coverage::Gaps> Coverage::in_topics(const Model& model, Distance distance) const {
    const auto shares_of = [&](View view) {
        model.describe(view);
        std::vector<float> shares = topic_shares(view);
        shares.resize(model.topic_count);
        return shares;
    };
    std::vector<std::vector<float>> described;
    for (const View& member : members()) described.push_back(shares_of(member));
    if (described.empty()) return std::nullopt;
    return gaps([&](const View& view) {
        const std::vector<float> shares = shares_of(view);
        double least = INFINITY;
        for (const auto& member : described) least = std::min(least, distance(shares, member));
        return least;
    });
}

std::optional<Coverage::Gaps> Coverage::in_words() const {
    const Views views = members();
    if (views.empty() || views.front().words.empty()) return std::nullopt;
    return gaps([&](const View& view) {
        double least = INFINITY;
        for (const View& member : views) least = std::min(least, hellinger_of_words(view, member));
        return least;
    });
}

Views Coverage::members() const {
    Views members = named_;
    std::erase_if(members, [&](const View& view) { return !has_member(summary_, view); });
    return members;
}

Coverage::Gaps Coverage::gaps(const std::function<double(const View&)>& gap) const {
    Gaps gaps;
    for (const View& view : sample_.items()) {
        const double each = gap(view);
        gaps.worst = std::max(gaps.worst, each);
        gaps.mean += each / static_cast<double>(frames_in_mean());
    }
    for (const View& view : oddest_) gaps.worst = std::max(gaps.worst, gap(view));
    return gaps;
}

}  // namespace wrasse::summary
