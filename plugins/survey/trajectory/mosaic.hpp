#pragma once

#include "trajectory/odometry.hpp"

#include <wrasse/messages/survey.hpp>

#include <span>

namespace wrasse::survey {

/// Small copies of overlapping frames, in bounded memory: as the dive grows they shrink, and at last are thinned.
class Tiles {
public:
    static constexpr std::size_t most_bytes = 32 << 20;

    /// Keeps the frame if it shows enough new floor.
    void offer(std::size_t frame, const Station& station, const View& view, const cv::Mat& image);

    /// Lays each on a level floor under its station.
    Mosaic lay(const View& view, std::span<const Station> stations) const;

    std::size_t bytes() const { return tiles_.empty() ? 0 : tiles_.size() * tiles_[0].pixels.total() * 3; }

private:
    struct Tile {
        std::size_t frame;
        cv::Mat3b pixels;
    };

    cv::Mat3f lighting() const;

    std::vector<Tile> tiles_;
    Eigen::Vector3d last_place_ = Eigen::Vector3d::Zero();
    double spacing_ = 0.25;  ///< As a share of the view
};

}  // namespace wrasse::survey
