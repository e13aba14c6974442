#include "train/scores.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wrasse::steering {
namespace {

PerClass mean_probabilities(std::span<const Logits> samples, PerClass Logits::* head) {
    PerClass mean{};
    for (const Logits& sample : samples) {
        PerClass odds = sample.*head;
        std::ranges::transform(odds, odds.begin(),
                               [top = std::ranges::max(odds)](float x) { return std::exp(x - top); });
        const float total = std::reduce(odds.begin(), odds.end()) * static_cast<float>(samples.size());
        if (!std::isfinite(total)) throw Diverged{};
        for (int k = 0; k < class_count; ++k) mean[k] += odds[k] / total;
    }
    return mean;
}

}  // namespace

void HeadScore::add(const PerClass& probabilities, std::int64_t label) {
    const auto top = std::ranges::max_element(probabilities);
    const auto predicted = top - probabilities.begin();
    ++frames_;
    ++confusion_[label][predicted];
    surprise_ -= std::log(std::max(probabilities[label], std::numeric_limits<float>::min()));
    Bin& bin = bins_[std::min(static_cast<std::size_t>(*top * bins_.size()), bins_.size() - 1)];
    ++bin.frames;
    bin.right += predicted == label;
    bin.confidence += *top;
}

int HeadScore::labelled(int label) const { return std::reduce(confusion_[label].begin(), confusion_[label].end()); }

double HeadScore::accuracy(int tolerance) const {
    double near = 0;
    for (int label = 0; label < class_count; ++label) {
        for (int predicted = 0; predicted < class_count; ++predicted) {
            if (std::abs(label - predicted) <= tolerance) near += count(label, predicted);
        }
    }
    return near / frames_;
}

double HeadScore::constant_accuracy(int tolerance) const {
    double best = 0;
    for (int answer = 0; answer < class_count; ++answer) {
        double near = 0;
        for (int label = 0; label < class_count; ++label) {
            if (std::abs(label - answer) <= tolerance) near += labelled(label);
        }
        best = std::max(best, near);
    }
    return best / frames_;
}

double HeadScore::calibration_error() const {
    double gaps = 0;
    for (const Bin& bin : bins_) gaps += std::abs(bin.confidence - bin.right);
    return gaps / frames_;
}

void Scores::add(std::span<const Logits> logits, std::span<const std::int64_t> classes, std::size_t samples) {
    for (std::size_t first = 0; first < logits.size(); first += samples) {
        yaw.add(mean_probabilities(logits.subspan(first, samples), &Logits::yaw), classes[2 * first]);
        pitch.add(mean_probabilities(logits.subspan(first, samples), &Logits::pitch), classes[2 * first + 1]);
    }
}

}  // namespace wrasse::steering
