#include "cover/train/scores.hpp"

#include "cover/overlay.hpp"
#include "cover/train/legend.hpp"

#include <opencv2/core.hpp>

#include <map>

namespace wrasse::survey {

Confusion Confusion::of(const cv::Mat1b& truth, const cv::Mat1b& map) {
    const cv::Mat called = coral_pixels(map, truth.size());
    const auto share = [&](Truth is, const cv::Mat& where) {
        return cv::countNonZero((truth == is) & where) / static_cast<double>(truth.total());
    };
    return {share(coral, called), share(coral, ~called), share(not_coral, called), share(not_coral, ~called)};
}

Scores::Scores(std::span<const Trial> trials) {
    const auto count = static_cast<double>(trials.size());
    Confusion all;
    double covers = 0;
    std::map<int, double> fold_covers, fold_sizes;
    for (const auto& [name, fold, confusion, picture] : trials) {
        all = {all.found + confusion.found, all.missed + confusion.missed, all.invented + confusion.invented,
               all.rejected + confusion.rejected};
        covers += confusion.true_cover();
        fold_covers[fold] += confusion.true_cover();
        ++fold_sizes[fold];
    }
    coral_recall = all.found / (all.found + all.missed);
    other_recall = all.rejected / (all.rejected + all.invented);
    for (const auto& [name, fold, confusion, picture] : trials) {
        const double guess = (covers - fold_covers[fold]) / (count - fold_sizes[fold]);
        cover_error += std::abs(confusion.cover() - confusion.true_cover()) / count;
        cover_bias += (confusion.cover() - confusion.true_cover()) / count;
        guessing_error += std::abs(guess - confusion.true_cover()) / count;
    }
}

}  // namespace wrasse::survey
