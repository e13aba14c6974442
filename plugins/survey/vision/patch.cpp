#include "vision/patch.hpp"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace wrasse::survey {
namespace {

/// The shares of the four pixels round a place.
struct Bilinear {
    Bilinear(cv::Point2f at, int row_stride) : stride{row_stride} {
        const float x = at.x - std::floor(at.x);
        const float y = at.y - std::floor(at.y);
        shares = {(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y};
    }
    float operator()(const float* pixel) const {
        return shares[0] * pixel[0] + shares[1] * pixel[1] + shares[2] * pixel[stride] + shares[3] * pixel[stride + 1];
    }

    int stride;
    std::array<float, 4> shares{};
};

/// Summed column by column, which the compiler may do in vectors.
template <std::size_t side>
float dot(const std::array<std::array<float, side>, side>& a, const std::array<std::array<float, side>, side>& b) {
    std::array<float, side> columns{};
    for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t x = 0; x < side; ++x) columns[x] += a[y][x] * b[y][x];
    }
    return std::accumulate(columns.begin(), columns.end(), 0.0F);
}

}  // namespace

Detail::Detail(const cv::Mat1b& grey, const cv::Mat1b& mask) {
    constexpr double noise = 0.2;  // Grey levels: less than rounding alone leaves.
    cv::Mat1f fine;
    cv::Mat1f coarse;
    grey.convertTo(fine, CV_32F);
    cv::GaussianBlur(fine, coarse, {7, 7}, 1.3);
    cv::GaussianBlur(fine, fine, {3, 3}, 0.65);
    fine -= coarse;
    cv::Mat1f contrast;
    cv::blur(fine.mul(fine), contrast, {11, 11});
    cv::sqrt(cv::max(contrast, 0) + noise * noise, contrast);
    padded_ = cv::Mat1f::zeros(grey.rows + 2 * margin, grey.cols + 2 * margin);
    cv::Mat{fine / contrast}.copyTo(pixels(), mask);
}

cv::Mat1b Detail::bytes() const {
    cv::Mat1b levels;
    pixels().convertTo(levels, CV_8U, 40, 128);
    return levels;
}

template <int side>
Patch<side>::Patch(const Detail& image, cv::Point2f centre, const cv::Matx22f& stretch) {
    constexpr float middle = (side + 1) / 2.0F;
    std::array<std::array<float, side + 2>, side + 2> framed{};
    for (int y = 0; y < side + 2; ++y) {
        for (int x = 0; x < side + 2; ++x) {
            const cv::Point2f at = centre + stretch * cv::Point2f{x - middle, y - middle};
            if (image.contains(at)) framed[y][x] = Bilinear{at, image.stride()}(image.pixel(at));
        }
    }
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            values_[y][x] = framed[y + 1][x + 1];
            slope_x_[y][x] = (framed[y + 1][x + 2] - framed[y + 1][x]) / 2;
            slope_y_[y][x] = (framed[y + 2][x + 1] - framed[y][x + 1]) / 2;
        }
    }
    energy_ = dot(values_, values_);
    const float mixed = dot(slope_x_, slope_y_);
    const float damping = 0.05F * energy_;  // Or a patch of ripples would slide along them.
    inverse_hessian_ =
        cv::Matx22f{dot(slope_x_, slope_x_) + damping, mixed, mixed, dot(slope_y_, slope_y_) + damping}.inv();
}

template <int side>
Match Patch<side>::find(const Detail& image, cv::Point2f guess) const {
    constexpr int most_steps = 10;
    constexpr float settled = 0.03F;
    constexpr float half = (side - 1) / 2.0F;
    const cv::Vec2f own_slope{dot(values_, slope_x_), dot(values_, slope_y_)};
    for (int steps = 1; image.contains(guess); ++steps) {
        const cv::Point2f corner = guess - cv::Point2f{half, half};
        const Bilinear sample{corner, image.stride()};
        const float* first = image.pixel(corner);
        Square seen;
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) seen[y][x] = sample(first + y * image.stride() + x);
        }
        const float energy = dot(seen, seen);
        if (energy == 0 || energy_ == 0) break;
        const float gain = std::sqrt(energy_ / energy);
        const cv::Vec2f step =
            inverse_hessian_ * (gain * cv::Vec2f{dot(seen, slope_x_), dot(seen, slope_y_)} - own_slope);
        guess -= cv::Point2f{step};
        if (steps == most_steps || step.dot(step) < settled * settled) {
            return {guess, gain * dot(seen, values_) / energy_};
        }
    }
    return {};
}

template class Patch<8>;
template class Patch<12>;

}  // namespace wrasse::survey
