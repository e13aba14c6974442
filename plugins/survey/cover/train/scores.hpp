#pragma once

#include <opencv2/core/mat.hpp>

#include <span>
#include <string>

namespace wrasse::survey {

/// Shares of an image, by what they are and what they were called.
struct Confusion {
    double found = 0, missed = 0, invented = 0, rejected = 0;

    /// `truth` is as Legend::read() gives it, and `map` as in Cover.
    static Confusion of(const cv::Mat1b& truth, const cv::Mat1b& map);

    double pixels() const { return found + missed + invented + rejected; }
    double true_cover() const { return (found + missed) / pixels(); }
    double cover() const { return (found + invented) / pixels(); }
};

/// One image, under a classifier that never saw its fold.
struct Trial {
    std::string name;
    int fold = 0;
    Confusion confusion;  ///< Has some pixels
    std::string picture;  ///< A JPEG of the image, its mask and the overlay, or empty
};

/// Shares from 0 to 1. Each image counts alike, whatever its size.
struct Scores {
    double coral_recall = 0, other_recall = 0;
    double cover_error = 0;     ///< The mean of its magnitude
    double cover_bias = 0;      ///< Its mean; positive is too much coral
    double guessing_error = 0;  ///< The cover_error of always answering with the other folds' mean

    explicit Scores(std::span<const Trial> trials);

    double balanced_accuracy() const { return (coral_recall + other_recall) / 2; }
};

}  // namespace wrasse::survey
