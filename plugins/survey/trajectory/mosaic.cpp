#include "trajectory/mosaic.hpp"

#include <wrasse/messages/opencv.hpp>

#include <opencv2/imgproc.hpp>

namespace wrasse::survey {
namespace {

cv::Mat3b scaled_to(const cv::Mat3b& image, cv::Size size) {
    cv::Mat3b scaled;
    cv::resize(image, scaled, size, 0, 0, cv::INTER_AREA);
    return scaled;
}

/// The bounds of what a camera sees of the floor. Empty if it sees nearly to the horizon.
cv::Rect2d footprint_of(const Pinhole& pinhole, const Station& station) {
    Eigen::AlignedBox2d box;
    for (const int x : {0, pinhole.size.width}) {
        for (const int y : {0, pinhole.size.height}) {
            const Eigen::Vector3d ray = station.pose.axes * pinhole.ray(cv::Point{x, y});
            if (ray.z() > -0.2) return {};
            box.extend((station.pose.place - ray * station.altitude / ray.z()).head<2>());
        }
    }
    return {box.min().x(), box.min().y(), box.sizes().x(), box.sizes().y()};
}

/// Falls steeply from the middle, so that each place shows the frame that saw it most squarely, with soft seams.
cv::Mat1f feathering(const cv::Mat1b& mask, cv::Size size) {
    cv::Mat1f weights;
    cv::resize(cv::Mat1f{mask} / 255, weights, size, 0, 0, cv::INTER_NEAREST);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double tent =
                (1 - std::abs((2 * x + 1.0) / size.width - 1)) * (1 - std::abs((2 * y + 1.0) / size.height - 1));
            weights(y, x) *= static_cast<float>(std::pow(tent, 6));
        }
    }
    return weights;
}

}  // namespace

void Tiles::offer(std::size_t frame, const Station& station, const View& view, const cv::Mat& image) {
    constexpr int least_side = 12;
    const Pinhole& pinhole = view.pinhole();
    const double seen = station.altitude * pinhole.size.height / pinhole.focal.y();
    if (!station.tracked || (!tiles_.empty() && (station.pose.place - last_place_).norm() < spacing_ * seen)) return;
    last_place_ = station.pose.place;
    cv::Mat pixels = view(image);
    if (pixels.channels() == 1) cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
    tiles_.push_back({frame, scaled_to(pixels, tiles_.empty() ? pixels.size() : tiles_[0].pixels.size())});
    if (bytes() <= most_bytes) return;

    if (const cv::Size half = tiles_[0].pixels.size() / 2; std::min(half.width, half.height) >= least_side) {
        for (Tile& tile : tiles_) tile.pixels = scaled_to(tile.pixels, half);
    } else {
        std::erase_if(tiles_, [odd = true](const Tile&) mutable { return odd = !odd; });
        spacing_ *= 2;
    }
}

/// What all frames have in common is the lamp and the lens, and not the floor. 1 is the mean.
cv::Mat3f Tiles::lighting() const {
    constexpr std::size_t enough = 20;
    cv::Mat3f sum{tiles_[0].pixels.size(), cv::Vec3f::all(1)};
    if (tiles_.size() < enough) return sum;
    for (const Tile& tile : tiles_) cv::accumulate(tile.pixels, sum);
    cv::GaussianBlur(sum, sum, {}, sum.cols / 50.0);
    cv::divide(sum, cv::mean(sum), sum);
    return sum;
}

Mosaic Tiles::lay(const View& view, std::span<const Station> stations) const {
    constexpr double longest_side = 1600;
    const cv::Vec3b background{247, 246, 242};
    cv::Rect2d whole;
    double mean_altitude = 0;
    for (const Tile& tile : tiles_) {
        whole |= footprint_of(view.pinhole(), stations[tile.frame]);
        mean_altitude += stations[tile.frame].altitude / static_cast<double>(tiles_.size());
    }
    if (whole.empty() || !std::isfinite(whole.area())) return {};
    const double side =
        std::max(std::max(whole.width, whole.height) / longest_side, mean_altitude / view.pinhole().focal.x());
    const cv::Rect sheet{0, 0, cvCeil(whole.width / side - 0.01), cvCeil(whole.height / side - 0.01)};
    const cv::Mat3f light = lighting();

    cv::Mat4f sums = cv::Mat4f::zeros(sheet.size());  // Weighted colour, and weight
    for (const auto& [frame, pixels] : tiles_) {
        const Station& station = stations[frame];
        const cv::Rect2d seen = footprint_of(view.pinhole(), station);
        const cv::Rect part =
            sheet & cv::Rect{cvFloor((seen.x - whole.x) / side), cvFloor((whole.br().y - seen.br().y) / side),
                             cvCeil(seen.width / side) + 1, cvCeil(seen.height / side) + 1};
        if (seen.empty() || part.empty()) continue;
        cv::Mat even;
        cv::divide(pixels, light, even, 1, CV_32F);
        const double shrink = std::min(1.0 * std::max(part.width, part.height) / pixels.cols, 1.0);
        cv::resize(even, even, {cvCeil(pixels.cols * shrink), cvCeil(pixels.rows * shrink)}, 0, 0, cv::INTER_AREA);
        cv::Mat weights;
        cv::merge(std::vector<cv::Mat>(4, feathering(view.mask(), even.size())), weights);
        cv::cvtColor(even, even, cv::COLOR_BGR2BGRA);  // The fourth channel is 1.

        const cv::Matx33d to_part{
            1 / side, 0, -whole.x / side - part.x - 0.5, 0, -1 / side, whole.br().y / side - part.y - 0.5, 0, 0, 1};
        const cv::Matx33d to_floor = pixel_to_floor(view.pinhole().resized(even.size()), station.pose,
                                                    station.pose.place.z() - station.altitude);
        cv::Mat laid;
        cv::warpPerspective(even.mul(weights), laid, to_part * to_floor, part.size());
        sums(part) += laid;
    }

    std::vector<std::uint8_t> bytes;
    bytes.reserve(3 * sums.total());
    for (const cv::Vec4f& sum : sums) {
        const cv::Vec3b colour = sum[3] > 0 ? cv::Vec3b{cv::Vec3f{sum[0], sum[1], sum[2]} / sum[3]} : background;
        bytes.insert(bytes.end(), colour.val, colour.val + 3);
    }
    return {as_image(bytes, sheet.size(), 3), {whole.x, whole.br().y, 0}, side};
}

}  // namespace wrasse::survey
