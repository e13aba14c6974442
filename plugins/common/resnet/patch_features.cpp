#include "common/resnet/patch_features.hpp"

#include "common/resnet/fixed_point.hpp"
#include "common/resnet/network.hpp"
#include "common/resnet/preparation.hpp"
#include "common/working_size.hpp"

namespace wrasse::resnet {
namespace {

/// Adds each patch's mean of a stage's activations to its row of `means`.
void add_patch_means(const FoldedLayer& layer, const float* activations, cv::Size grid, cv::Mat1f means) {
    const int side = layer.out.width / grid.width;
    const float share = 1.0F / static_cast<float>(side * side);
    for (int y = 0; y < layer.out.height; ++y) {
        for (int x = 0; x < layer.out.width; ++x, activations += layer.out.channels) {
            float* mean = means[y / side * grid.width + x / side];
            for (int channel = 0; channel < means.cols; ++channel) mean[channel] += share * activations[channel];
        }
    }
}

}  // namespace

PatchFeatures::PatchFeatures(Backbone backbone) : backbone_{std::move(backbone)} {
    if (backbone_.stages > 3) throw std::logic_error{"the fourth stage is coarser than a patch"};
}
PatchFeatures::PatchFeatures(PatchFeatures&&) noexcept = default;
PatchFeatures& PatchFeatures::operator=(PatchFeatures&&) noexcept = default;
PatchFeatures::~PatchFeatures() = default;

cv::Mat1f PatchFeatures::operator()(const cv::Mat& image) {
    if (const cv::Size size = common::working_size(image.size()); size != size_) {
        network_ =
            std::make_unique<Network<float>>(Architecture{backbone_.width, size.width, size.height, backbone_.stages},
                                             backbone_.tensors, fixed_point_convolution);
        input_.resize(std::size_t{3} * size.area());
        size_ = size;
    }
    normalise(common::resized(image, size_), {}, input_);
    network_->run_stem(input_);

    const cv::Size grid = common::patch_grid(image.size());
    cv::Mat1f features(grid.area(), backbone_.channels(), 0.0F);
    int first = 0;
    network_->run_stages(nullptr, [&](const FoldedLayer& layer, const float* activations) {
        add_patch_means(layer, activations, grid, features.colRange(first, first + layer.live_channels));
        first += layer.live_channels;
    });
    if (!cv::checkRange(features)) throw std::runtime_error{"the network's features overflow; use other weights"};
    return features;
}

cv::Mat1f blur_patches(const cv::Mat1f& features, cv::Size grid, double deviation) {
    cv::Mat1f blurred(features.size());
    for (int first = 0; first < features.cols; first += CV_CN_MAX) {
        const cv::Range columns{first, std::min(first + CV_CN_MAX, features.cols)};
        cv::Mat map = features.colRange(columns).clone().reshape(columns.size(), grid.height);
        cv::GaussianBlur(map, map, {}, deviation);
        map.reshape(1, features.rows).copyTo(blurred.colRange(columns));
    }
    return blurred;
}

Standardisation Standardisation::of(const cv::Mat1f& features) {
    std::vector<double> sums(features.cols), squares(features.cols);
    for (int row = 0; row < features.rows; ++row) {
        for (int column = 0; column < features.cols; ++column) {
            const double value = features(row, column);
            sums[column] += value;
            squares[column] += value * value;
        }
    }
    cv::Mat1f mean(1, features.cols), deviation(1, features.cols);
    for (int column = 0; column < features.cols; ++column) {
        const double average = sums[column] / features.rows;
        mean(column) = static_cast<float>(average);
        deviation(column) = std::sqrt(std::max(0.0, squares[column] / features.rows - average * average));
    }
    return {mean, 1 / (deviation + 0.1 * cv::mean(deviation)[0] + 1e-6)};
}

void Standardisation::apply(cv::Mat1f& features) const {
    const float* means = mean[0];
    const float* gains = gain[0];
    for (int row = 0; row < features.rows; ++row) {
        float* values = features[row];
        for (int column = 0; column < mean.cols; ++column) {
            values[column] = (values[column] - means[column]) * gains[column];
        }
    }
}

Tensor as_tensor(const cv::Mat1f& matrix) { return {{matrix.rows, matrix.cols}, {matrix.begin(), matrix.end()}}; }

cv::Mat1f as_matrix(const Tensor& tensor) {
    return cv::Mat(tensor.values, true).reshape(1, static_cast<int>(tensor.shape.at(0)));
}

}  // namespace wrasse::resnet
