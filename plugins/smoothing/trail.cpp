#include "trail.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace wrasse::smoothing {
namespace {

// Lengths are in metres.
constexpr double mark_spacing = 0.5;
constexpr std::size_t most_marks = 1000;
/// The standard deviation of a pass, sideways: the width of a swath, and room for errors of reckoning.
constexpr double blur = 1;
/// A class leads to the ground this far off, and this many radians further left than the class before.
constexpr double look_ahead = 3;
constexpr double class_bearing = 0.25;

}  // namespace

void Trail::advance(double heading, double metres) {
    const Place ahead = std::polar(1.0, heading);
    here_ += metres * ahead;
    for (since_mark_ += metres; since_mark_ >= mark_spacing;) {
        since_mark_ -= mark_spacing;
        marks_.push_back(here_ - since_mark_ * ahead);
        if (marks_.size() > most_marks) marks_.pop_front();
    }
}

double Trail::passes_over(Place place) const {
    double sum = 0;
    for (const Place mark : marks_) {
        const double square = std::norm((mark - place) / blur);
        if (square < 16) sum += std::exp(-square / 2);
    }
    return sum * mark_spacing / (blur * std::sqrt(2 * std::numbers::pi));
}

Probabilities Trail::divert(const Probabilities& yaw, double heading, double aversion) const {
    std::array<double, steering_classes> passes{};
    for (int i = 0; i < steering_classes; ++i) {
        passes[i] = passes_over(here_ + std::polar(look_ahead, heading + (i - straight_ahead) * class_bearing));
    }
    const double fewest = std::ranges::min(passes);
    Probabilities diverted{};
    std::ranges::transform(yaw, passes, diverted.begin(), [&](float probability, double count) {
        return static_cast<float>(probability / std::min(std::exp(aversion * (count - fewest)), most_discount));
    });
    const float sum = std::reduce(diverted.begin(), diverted.end());
    for (float& probability : diverted) probability /= sum;
    return diverted;
}

}  // namespace wrasse::smoothing
