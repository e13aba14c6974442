#include "common/resnet/matrix.hpp"

#include <opencv2/core.hpp>

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/resnet/matrix.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wrasse::resnet::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// `right` and `product` have a multiple of 16 columns.
void multiply_matrices(const cv::Mat1f& left, const cv::Mat1f& right, cv::Mat1f& product) {
    constexpr hn::CappedTag<float, 16> floats;
    constexpr int lanes = hn::MaxLanes(floats);
    constexpr int block = 8;
    for (int first = 0; first < left.rows; first += block) {
        // Past the end, the last row is worked out again.
        const auto row = [&](int i) { return std::min(first + i, left.rows - 1); };
        std::array<const float*, block> rows{};
        for (int i = 0; i < block; ++i) rows[i] = left[row(i)];
        for (int column = 0; column < right.cols; column += lanes) {
            hn::Vec<decltype(floats)> sums[block];
            for (auto& sum : sums) sum = hn::Zero(floats);
            for (int k = 0; k < left.cols; ++k) {
                const auto factors = hn::LoadU(floats, right[k] + column);
                for (int i = 0; i < block; ++i) sums[i] = hn::MulAdd(hn::Set(floats, rows[i][k]), factors, sums[i]);
            }
            for (int i = 0; i < block; ++i) hn::StoreU(sums[i], floats, product[row(i)] + column);
        }
    }
}

}  // namespace
}  // namespace wrasse::resnet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wrasse::resnet {

HWY_EXPORT(multiply_matrices);

cv::Mat1f matrix_product(const cv::Mat1f& left, const cv::Mat1f& right) {
    CV_Assert(left.cols == right.rows);
    cv::Mat1f padded;
    cv::copyMakeBorder(right, padded, 0, 0, 0, -right.cols & 15, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    cv::Mat1f product(left.rows, padded.cols);
    HWY_DYNAMIC_DISPATCH(multiply_matrices)(left, padded, product);
    return padded.cols == right.cols ? product : product.colRange(0, right.cols).clone();
}

}  // namespace wrasse::resnet
#endif
