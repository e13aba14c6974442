#pragma once

#include "series.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/steering.hpp>

#include <opencv2/core/mat.hpp>

#include <array>
#include <vector>

namespace wrasse::report {

/// A small copy of a frame, with what the network made of it.
struct PredictedFrame {
    std::int64_t time = 0;
    Steering steering{};
    cv::Mat pixels{};
};

/// The mean of yaw's and pitch's.
double uncertainty(const Steering& steering);

/// A network's predictions through a dive, in bounded memory.
class PredictionLog {
public:
    /// One of the network's two outputs.
    struct Head {
        std::array<Series, steering_classes> probabilities;
        Series uncertainty;
    };

    /// A prediction that holds anything but shares from 0 to 1 is only counted.
    void add(std::int64_t time, const Image& image, const Steering& steering);

    /// Up to `count`, in order of time.
    std::vector<PredictedFrame> evenly_spaced(std::size_t count) const;
    /// Likewise. Each is from a different stretch of the dive, so that they do not all show one moment.
    std::vector<PredictedFrame> least_certain(std::size_t count) const;

    Head yaw, pitch;
    std::size_t predictions = 0;
    std::size_t invalid = 0;

private:
    static constexpr std::size_t most_stretches = 36;
    static constexpr int picture_side = 480;

    struct Stretch {
        PredictedFrame first;
        PredictedFrame least_certain;
    };

    void keep(std::int64_t time, const Image& image, const Steering& steering);

    std::vector<Stretch> stretches_;
    std::size_t frames_ = 0;
    std::size_t stride_ = 1;  ///< The frames in a stretch.
};

}  // namespace wrasse::report
