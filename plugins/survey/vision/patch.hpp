/// Finds a small piece of one image in another, to a fraction of a pixel.
#pragma once

#include <opencv2/core/mat.hpp>

#include <array>

namespace wrasse::survey {

/// The finest texture of an image, at an even contrast. A lamp's vignette, haze and most of the caustics are coarser,
/// and so are gone.
class Detail {
public:
    /// Pixels of nothing on each side, so that a patch may overhang the image.
    static constexpr int margin = 16;

    /// It is zero where `mask` is.
    Detail(const cv::Mat1b& grey, const cv::Mat1b& mask);

    cv::Mat1f pixels() const { return padded_({margin, margin, padded_.cols - 2 * margin, padded_.rows - 2 * margin}); }
    /// The same about a level of 128.
    cv::Mat1b bytes() const;
    bool contains(cv::Point2f at) const {
        return at.x >= 0 && at.y >= 0 && at.x <= static_cast<float>(padded_.cols - 2 * margin - 1) &&
               at.y <= static_cast<float>(padded_.rows - 2 * margin - 1);
    }
    /// The pixel that holds `at`, which may lie in the margin.
    const float* pixel(cv::Point2f at) const { return &padded_(cvFloor(at.y) + margin, cvFloor(at.x) + margin); }
    int stride() const { return padded_.cols; }

private:
    cv::Mat1f padded_;
};

struct Match {
    cv::Point2f at{};
    float likeness = 0;  ///< Normalised correlation
};

/// A square of `side` pixels: 8 or 12.
template <int side>
class Patch {
public:
    /// `stretch` takes a step in the image that is to be searched to a step in this one.
    Patch(const Detail& image, cv::Point2f centre, const cv::Matx22f& stretch = cv::Matx22f::eye());

    /// The best fit within about two pixels of `guess`, by the inverse compositional method of Baker and Matthews.
    Match find(const Detail& image, cv::Point2f guess) const;

    /// In square pixels: how far it could slide along x, and change by as much as its own contrast. At most 20.
    float variance_across() const { return energy_ * inverse_hessian_(0, 0); }

private:
    using Square = std::array<std::array<float, side>, side>;

    Square values_{}, slope_x_{}, slope_y_{};
    cv::Matx22f inverse_hessian_;
    float energy_ = 0;
};

}  // namespace wrasse::survey
