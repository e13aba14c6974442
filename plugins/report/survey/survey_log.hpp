#pragma once

#include "series.hpp"

#include <wrasse/messages/cover.hpp>
#include <wrasse/messages/survey.hpp>

#include <opencv2/core/mat.hpp>

#include <optional>
#include <string>
#include <vector>

namespace wrasse::report {

/// What was measured in one frame of the forward camera.
struct SurveyFrame {
    std::int64_t time = 0;
    std::optional<double> coral{};
    std::optional<double> coral_side{};  ///< Where it lies, from -1 at the picture's right edge to 1 at its left
    std::optional<Obstacles> obstacles{};
    std::optional<int> yaw_class{};
    std::optional<double> turn_rate{};  ///< rad/s to the left

    void add(const Cover& cover);
    bool saw_obstacle() const;
    std::string csv_row(std::size_t index) const;
};

inline constexpr std::string_view survey_csv_header =
    "frame,time_s,coral,coral_side,stereo_points,nearest_m,nearest_bearing_deg,mean_bearing_deg,yaw_class,turn_deg_s\n";

/// Pearson's, of pairs that are not kept.
class Correlation {
public:
    void add(double x, double y);
    /// Nothing for under 30 pairs, or if either is steady.
    std::optional<double> value() const;

private:
    double count_ = 0, x_ = 0, y_ = 0, xx_ = 0, yy_ = 0, xy_ = 0;
};

/// The forward camera's measures through a dive, in bounded memory.
class SurveyLog {
public:
    struct Overlay {
        std::int64_t time;
        double coral;
        cv::Mat pixels;
    };

    /// The first minute with a turn and something to turn for, as in Fig. 10.
    struct Sample {
        std::optional<std::int64_t> begin;
        Series bearing, coral_side, turn;
    };

    void add(const SurveyFrame& frame);
    void add_overlay(std::int64_t time, double share, const Image& image);
    /// Up to `count`, evenly spaced.
    std::vector<Overlay> overlays(std::size_t count) const;

    std::size_t frames = 0;
    std::int64_t begin = 0, end = 0;
    Series coral, nearest;
    std::size_t over_10 = 0, over_25 = 0;  ///< Frames with that much coral, in percent
    std::size_t pairs = 0;
    Sample sample;
    bool has_yaw_classes = false;  ///< If not, a turn is the IMU's rate
    Correlation turn_with_obstacles, turn_with_coral;

private:
    std::vector<Overlay> overlays_;
    std::size_t offered_ = 0;
    std::size_t stride_ = 1;
};

}  // namespace wrasse::report
