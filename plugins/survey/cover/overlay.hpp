#pragma once

#include <opencv2/core/mat.hpp>

namespace wrasse::survey {

/// The pixels of an image of `size` that a Cover's map calls coral, as 255.
cv::Mat1b coral_pixels(const cv::Mat1b& map, cv::Size size);

/// A grey or BGR image in BGR, with red over what a Cover's map calls coral (Manderson and others, Fig. 11).
cv::Mat3b coral_overlay(const cv::Mat& image, const cv::Mat1b& map);

}  // namespace wrasse::survey
