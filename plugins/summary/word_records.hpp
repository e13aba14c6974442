#pragma once

#include "view.hpp"

namespace wrasse::summary {

/// The largest share of a view that each word has had.
///
/// An object that covers a hundredth of the view hardly moves its mixture of topics, but it breaks these records.
struct WordRecords {
    Array<float> shares{};  ///< By the word's id. Words past the end have not been seen.

    void update(const View& view);
    /// The share of the view's words that lie far beyond their records.
    double excess(const View& view) const;
};
WRASSE_MESSAGE(WordRecords, "wrasse_summary/WordRecords", "The largest share of each word", shares);

}  // namespace wrasse::summary
