#pragma once
/// Work on grey and BGR pixels.

#include <wrasse/messages/topics.hpp>

#include <span>
#include <string>

#include <opencv2/core/mat.hpp>

#include "palette.hpp"

namespace wrasse::report {

/// Markup that shows the image.
std::string embed(const cv::Mat& image, std::string_view description);

/// A copy whose longer side is at most `longest` pixels.
cv::Mat shrink(const cv::Mat& image, int longest);

/// A square of the image. `centre` is in shares of its width and height, and `side` a share of its longer side.
cv::Mat square_around(const cv::Mat& image, cv::Point2d centre, double side);

/// Paints `image` on `canvas`, a BGR matrix of its size, tinting each place by the commonest topic near it (Fig. 4).
/// Places far from any word stay grey.
void draw_topics(const cv::Mat& image, const Words& words, std::span<const std::uint8_t> labels, const Palette& palette,
                 cv::Mat& canvas);

/// The size of the annotated form of an image, given its width.
cv::Size annotated_size(cv::Size image, int width);

/// Paints, on a BGR canvas of that size, the image beside its topics, over gauges of topics, surprise and speed.
void annotate(const cv::Mat& image, const Topics& topics, double q, double speed, const cv::Mat& canvas);

}  // namespace wrasse::report
