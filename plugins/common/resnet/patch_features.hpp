#pragma once

#include "common/resnet/backbone.hpp"

#include <opencv2/core/mat.hpp>

#include <memory>

namespace wrasse::resnet {

template <class T>
class Network;

/// What a backbone of up to three stages finds in each patch of an image, on the calling thread.
class PatchFeatures {
public:
    explicit PatchFeatures(Backbone backbone);
    PatchFeatures(PatchFeatures&&) noexcept;
    PatchFeatures& operator=(PatchFeatures&&) noexcept;
    ~PatchFeatures();

    const Backbone& backbone() const { return backbone_; }

    /// `image` is 8-bit grey or BGR, of any size. Gives a row for each patch of common::patch_grid(), in reading order:
    /// the mean over that patch of each channel, stage after stage.
    cv::Mat1f operator()(const cv::Mat& image);

private:
    Backbone backbone_;
    cv::Size size_;  ///< That the network was built for
    std::unique_ptr<Network<float>> network_;
    std::vector<float> input_;
};

/// Blurs each column of such features over the grid of patches. `deviation` is in patches.
cv::Mat1f blur_patches(const cv::Mat1f& features, cv::Size grid, double deviation);

/// Puts features on one scale.
struct Standardisation {
    cv::Mat1f mean;  ///< One row
    cv::Mat1f gain;  ///< One row

    /// Gives each column of `features` a mean of 0 and a deviation near 1. One that hardly varies is not magnified.
    static Standardisation of(const cv::Mat1f& features);

    void apply(cv::Mat1f& features) const;
};

/// Copies between a matrix and a tensor of two dimensions.
Tensor as_tensor(const cv::Mat1f& matrix);
cv::Mat1f as_matrix(const Tensor& tensor);

}  // namespace wrasse::resnet
