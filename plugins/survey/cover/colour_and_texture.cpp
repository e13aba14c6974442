#include "cover/colour_and_texture.hpp"

#include "common/resnet/patch_features.hpp"
#include "common/working_size.hpp"

namespace wrasse::survey {
namespace {

/// The logarithms of green over its mean, of red over green and of blue over green, which hardly depend on exposure.
cv::Mat log_opponents(cv::Mat image) {
    constexpr int black_level = 8;  // Keeps the noise of shadows from counting as contrast
    cv::Mat1f logarithms(1, 256);
    for (int value = 0; value < 256; ++value) logarithms(value) = std::log(static_cast<float>(value + black_level));
    if (image.channels() == 1) cv::cvtColor(image, image, cv::COLOR_GRAY2BGR);
    cv::Mat logs, opponents;
    cv::LUT(image, logarithms, logs);
    const auto green = static_cast<float>(cv::mean(logs)[1]);
    cv::transform(logs, opponents, cv::Matx34f{0, 1, 0, -green, 0, -1, 1, 0, 1, -1, 0, 0});
    return opponents;
}

}  // namespace

cv::Mat1f colour_and_texture(const cv::Mat& image, int patch_px) {
    constexpr int scales = 5;
    constexpr double least_contrast = 0.003;
    const cv::Size grid = common::patch_grid(image.size());
    const auto patch_means = [&](const cv::Mat& map) {
        cv::Mat means;
        cv::resize(map, means, grid, 0, 0, map.cols >= grid.width ? cv::INTER_AREA : cv::INTER_LINEAR);
        return means.reshape(1, grid.area());
    };
    const auto log_of = [](const cv::Mat& values) {
        cv::Mat logs;
        cv::log(values, logs);
        return logs;
    };

    cv::Mat level = log_opponents(common::resized(image, grid * patch_px));
    std::vector<cv::Mat> columns{patch_means(level)};
    for (int scale = 0; scale < scales; ++scale) {
        cv::Mat blurred, glints;
        cv::GaussianBlur(level, blurred, {5, 5}, 0);
        const cv::Mat band = level - blurred;
        columns.push_back(log_of(patch_means(cv::abs(band)) + least_contrast));
        // Bright tips on a dark ground have the same contrast as dark pits on a bright one, but not the same glints.
        cv::extractChannel(band, glints, 0);
        glints = cv::max(glints, 0.0);
        columns.push_back(log_of(patch_means(glints.mul(glints)) + least_contrast * least_contrast) / 2);
        cv::resize(blurred, level, {(level.cols + 1) / 2, (level.rows + 1) / 2});
    }
    columns.push_back(patch_means(level));

    cv::Mat1f own, features;
    cv::hconcat(columns, own);
    cv::hconcat(own, resnet::blur_patches(own, grid, 2), features);
    return features;
}

}  // namespace wrasse::survey
