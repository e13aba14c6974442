#include "prediction_log.hpp"

#include "pictures.hpp"

#include <wrasse/messages/opencv.hpp>

#include <algorithm>

namespace wrasse::report {
namespace {

bool is_share(float value) { return value >= 0 && value <= 1.001F; }

bool more_certain(const PredictedFrame& a, const PredictedFrame& b) {
    return uncertainty(a.steering) < uncertainty(b.steering);
}

}  // namespace

double uncertainty(const Steering& steering) { return (steering.yaw_uncertainty + steering.pitch_uncertainty) / 2; }

void PredictionLog::add(std::int64_t time, const Image& image, const Steering& steering) {
    if (!std::ranges::all_of(steering.yaw, is_share) || !std::ranges::all_of(steering.pitch, is_share) ||
        !is_share(steering.yaw_uncertainty) || !is_share(steering.pitch_uncertainty)) {
        ++invalid;
        return;
    }
    ++predictions;
    for (int k = 0; k < steering_classes; ++k) {
        yaw.probabilities[k].add(time, steering.yaw[k]);
        pitch.probabilities[k].add(time, steering.pitch[k]);
    }
    yaw.uncertainty.add(time, steering.yaw_uncertainty);
    pitch.uncertainty.add(time, steering.pitch_uncertainty);
    if (image.width > 0 && image.height > 0) keep(time, image, steering);
}

void PredictionLog::keep(std::int64_t time, const Image& image, const Steering& steering) {
    const bool begins_stretch = frames_++ % stride_ == 0;
    if (!begins_stretch && uncertainty(steering) <= uncertainty(stretches_.back().least_certain.steering)) return;
    const PredictedFrame frame{time, steering, shrink(as_mat(image), picture_side)};
    if (!begins_stretch) {
        stretches_.back().least_certain = frame;
        return;
    }
    if (stretches_.size() == most_stretches) {
        for (std::size_t i = 0; i < most_stretches; i += 2) {
            stretches_[i / 2] = {stretches_[i].first,
                                 std::max(stretches_[i].least_certain, stretches_[i + 1].least_certain, more_certain)};
        }
        stretches_.resize(most_stretches / 2);
        stride_ *= 2;
    }
    stretches_.push_back({frame, frame});
}

std::vector<PredictedFrame> PredictionLog::evenly_spaced(std::size_t count) const {
    std::vector<PredictedFrame> frames(std::min(count, stretches_.size()));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        frames[i] = stretches_[(2 * i + 1) * stretches_.size() / (2 * frames.size())].first;
    }
    return frames;
}

std::vector<PredictedFrame> PredictionLog::least_certain(std::size_t count) const {
    std::vector<PredictedFrame> frames(stretches_.size());
    std::ranges::transform(stretches_, frames.begin(), &Stretch::least_certain);
    while (frames.size() > count) frames.erase(std::ranges::min_element(frames, more_certain));
    return frames;
}

}  // namespace wrasse::report
