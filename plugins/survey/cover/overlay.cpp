#include "cover/overlay.hpp"

#include <opencv2/imgproc.hpp>

namespace wrasse::survey {

cv::Mat1b coral_pixels(const cv::Mat1b& map, cv::Size size) {
    cv::Mat1b stretched;
    cv::resize(map, stretched, size, 0, 0, cv::INTER_LINEAR);
    return stretched >= 128;
}

cv::Mat3b coral_overlay(const cv::Mat& image, const cv::Mat1b& map) {
    constexpr float opacity = 0.4F;
    cv::Mat3b overlay;
    if (image.channels() == 1) {
        cv::cvtColor(image, overlay, cv::COLOR_GRAY2BGR);
    } else {
        image.copyTo(overlay);
    }
    constexpr float kept = 1 - opacity;
    cv::Mat3b tinted;
    cv::transform(overlay, tinted, cv::Matx34f{kept, 0, 0, 0, 0, kept, 0, 0, 0, 0, kept, 255 * opacity});
    tinted.copyTo(overlay, coral_pixels(map, image.size()));
    return overlay;
}

}  // namespace wrasse::survey
