#include "train/batches.hpp"

#include "train/random.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <opencv2/core.hpp>

#include <algorithm>
#include <numeric>

namespace wrasse::steering {

constexpr int noise_windows = 1 << 16;

Augmenter::Augmenter(const Augmentation& augmentation, cv::Size size, std::uint64_t seed)
    : augmentation_(augmentation), noise_(1, 3 * size.area() + noise_windows, CV_32F) {
    cv::RNG{random_for(seed, Purpose::noise)()}.fill(noise_, cv::RNG::NORMAL, 0, 1);
}

void Augmenter::vary(cv::Mat& image, Turn& turn, std::mt19937_64& random) const {
    if (augmentation_.mirror && random() % 2 == 0) {
        cv::flip(image, image, 1);
        turn.yaw = -turn.yaw;
    }
    const double gain = std::pow(augmentation_.brightness, std::uniform_real_distribution{-1.0, 1.0}(random));
    const double deviation = 255 * augmentation_.noise * std::uniform_real_distribution{}(random);
    const auto offset = static_cast<int>(random() % noise_windows);
    const cv::Mat values = image.reshape(1, 1);
    cv::Mat varied;
    values.convertTo(varied, CV_32F, gain);
    cv::scaleAdd(noise_.colRange(offset, offset + values.cols), deviation, varied, varied);
    varied.convertTo(values, CV_8U);
}

std::size_t Shuffle::at(std::uint64_t position) {
    if (const std::uint64_t epoch = position / order_.size(); epoch != epoch_) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::shuffle(order_, random_for(seed_, Purpose::order, epoch));
        epoch_ = epoch;
    }
    return order_[position % order_.size()];
}

Batches::Batches(const FrameStore& frames, const Model& model, const std::optional<Augmentation>& augmentation,
                 std::uint64_t seed)
    : frames_(frames), normalisation_(model.normalisation), mask_size_(mask_size(model.architecture)), seed_(seed) {
    if (augmentation) augmenter_.emplace(*augmentation, frames.image_size(), seed);
}

Batch Batches::make(std::span<const Showing> showings) const {
    const std::size_t count = showings.size();
    const std::size_t input_size = std::size_t{3} * frames_.image_size().area();
    Batch batch{std::vector<float>(count * input_size), std::vector<float>(count * mask_size_),
                std::vector<std::int64_t>(2 * count)};
    const auto fill = [&](std::size_t i) {
        auto random = random_for(seed_, augmenter_ ? Purpose::training : Purpose::validation, showings[i].draw);
        cv::Mat image = frames_.image(showings[i].frame);
        Turn turn = frames_.turn(showings[i].frame);
        if (augmenter_) augmenter_->vary(image, turn, random);
        normalise(image, normalisation_, std::span{batch.input}.subspan(i * input_size, input_size));
        for (float& uniform : std::span{batch.uniforms}.subspan(i * mask_size_, mask_size_)) {
            uniform = (static_cast<float>(random() >> 41) + 0.5F) * 0x1p-23F;  // Never 0 or 1, whose logit is infinite
        }
        batch.classes[2 * i] = turn.yaw + class_count / 2;
        batch.classes[2 * i + 1] = turn.pitch + class_count / 2;
    };
    // Isolated, or a thread that waits here would take up another batch's whole pass.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, fill); });
    return batch;
}

}  // namespace wrasse::steering
