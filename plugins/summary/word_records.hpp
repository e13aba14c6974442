#pragma once

#include "view.hpp"

namespace wrasse::summary {

/// The largest and the mean share of a view that each word has had.
///
/// An object that covers a hundredth of the view hardly moves its mixture of topics, but it breaks these records.
struct WordRecords {
    Array<float> shares{};   ///< The largest, by the word's id. Words past the end have not been seen.
    Array<double> totals{};  ///< The sum over all views, likewise.
    std::uint64_t views = 0;

    void update(const View& view);
    /// The share of the view's words that are rare, and beyond their records.
    double excess(const View& view) const;
};
WRASSE_MESSAGE(WordRecords, "wrasse_summary/WordRecords", "The shares that each word has had", shares, totals, views);

}  // namespace wrasse::summary
