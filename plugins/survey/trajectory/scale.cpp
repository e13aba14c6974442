#include "trajectory/scale.hpp"

#include <opencv2/core.hpp>

#include <algorithm>

namespace wrasse::survey {
namespace {

/// In altitudes, by which the view changes.
double step_to(std::span<const Station> stations, std::size_t index) {
    if (index == 0) return 0;
    return (stations[index].pose.place - stations[index - 1].pose.place).norm() / stations[index].altitude;
}

/// Compares the odometry's z with the gauge's, once each is rid of a slope, which a slight error in tilt would give.
std::optional<ScaleClue> compare_heights(std::span<const Station> stations, std::span<const double> heights) {
    constexpr double least_swing = 0.015;  // Metres RMS: more than a gauge's noise.
    cv::Mat1d terms(static_cast<int>(stations.size()), 3);
    cv::Mat1d both(terms.rows, 2);
    for (int i = 0; i < terms.rows; ++i) {
        const Eigen::Vector3d place = (stations[i].pose.place - stations[0].pose.place) / stations[0].altitude;
        terms.row(i) << 1, place.x(), place.y();
        both.row(i) << place.z(), heights[i];
    }
    cv::Mat1d slopes;
    cv::solve(terms, both, slopes, cv::DECOMP_SVD);
    both -= terms * slopes;
    const cv::Mat1d seen = both.col(0);
    const cv::Mat1d gauged = both.col(1);
    const double correlation = seen.dot(gauged) / (cv::norm(seen) * cv::norm(gauged));
    if (cv::norm(gauged) < least_swing * std::sqrt(terms.rows) || !(correlation > 0.6)) return {};
    // The gauge is the noisier, so it is the one that is fitted.
    const double error = std::sqrt(std::max(1 / (correlation * correlation) - 1, 0.0) / terms.rows);
    return ScaleClue{0, seen.dot(gauged) / seen.dot(seen) / stations[0].altitude, 0.02 + 1.5 * error};
}

}  // namespace

std::vector<ScaleClue> clues_from_altitudes(std::span<const Station> stations, std::span<const double> altitudes) {
    constexpr double error_over_one_view = 0.03;
    std::vector<ScaleClue> clues;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        if (!stations[i].tracked || !(altitudes[i] > 0)) continue;
        const double new_view = std::clamp(step_to(stations, i), 1e-4, 1.0);
        clues.push_back({i, altitudes[i] / stations[i].altitude, error_over_one_view / std::sqrt(new_view)});
    }
    return clues;
}

std::vector<ScaleClue> clues_from_depth(std::span<const Station> stations, std::span<const double> heights) {
    constexpr double stretch = 14;  // Altitudes
    constexpr std::size_t least_stations = 12;
    std::vector<ScaleClue> clues;
    for (std::size_t first = 0, end = 0; first < stations.size(); first = std::max((first + end) / 2, first + 1)) {
        double length = 0;
        const auto is_known = [&](std::size_t i) { return stations[i].tracked && std::isfinite(heights[i]); };
        for (end = first; end < stations.size() && is_known(end) && length < stretch; ++end)
            length += step_to(stations, end);
        if (end - first < least_stations) continue;
        if (auto clue = compare_heights(stations.subspan(first, end - first), heights.subspan(first, end - first))) {
            clue->frame = (first + end) / 2;
            clues.push_back(*clue);
        }
    }
    return clues;
}

/// A Kalman filter on the logarithm, and Rauch, Tung and Striebel's pass back. Each round trusts less the clues that
/// disagreed with the last.
Scales smooth_scale(std::span<const Station> stations, std::vector<ScaleClue> clues) {
    if (clues.empty()) return {std::vector(stations.size(), 1.0), HUGE_VAL};
    std::ranges::stable_sort(clues, {}, &ScaleClue::frame);
    std::vector<double> means(stations.size());
    std::vector<double> variances(stations.size());
    std::vector<double> doubts(clues.size(), 1);
    for (int round = 0; round < 4; ++round) {
        double mean = 0;
        double variance = 1e6;
        for (std::size_t i = 0, c = 0; i < stations.size(); ++i) {
            variance += stations[i].drift;
            for (; c < clues.size() && clues[c].frame == i; ++c) {
                const double gain = variance / (variance + doubts[c] * clues[c].error * clues[c].error);
                mean += gain * (std::log(clues[c].metres) - mean);
                variance *= 1 - gain;
            }
            means[i] = mean;
            variances[i] = variance;
        }
        for (std::size_t i = stations.size() - 1; i-- > 0;) {
            const double drift = stations[i + 1].drift;
            const double gain = variances[i] / (variances[i] + drift);
            means[i] += gain * (means[i + 1] - means[i]);
            variances[i] = gain * (drift + gain * variances[i + 1]);
        }
        for (std::size_t c = 0; c < clues.size(); ++c) {
            const double off = (std::log(clues[c].metres) - means[clues[c].frame]) / clues[c].error;
            doubts[c] = 1 + std::pow(off / (clues[c].errs_low && off < 0 ? 0.7 : 2), 2);
        }
    }
    Scales scales;
    double length = 0;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        scales.metres.push_back(std::exp(means[i]));
        const double step = stations[i].tracked ? step_to(stations, i) : 0;
        scales.error += step * std::sqrt(variances[i]);
        length += step;
    }
    if (length > 0) scales.error /= length;
    return scales;
}

}  // namespace wrasse::survey
