#include "trajectory/tracker.hpp"

#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace wrasse::survey {
namespace {

using Eigen::Vector3d;

constexpr std::size_t least_found = 12;
constexpr double keyframe_shift = 0.12;  // Of the picture's height

cv::Point2f mapped(const cv::Matx33d& homography, cv::Point2f at) {
    const cv::Vec3d to = homography * cv::Vec3d{at.x, at.y, 1};
    return cv::Point2d{to[0] / to[2], to[1] / to[2]};
}

/// The homography's derivative at `at`.
cv::Matx22f stretch_of(const cv::Matx33d& homography, cv::Point2f at) {
    const cv::Point2f centre = mapped(homography, at);
    const cv::Point2f across = mapped(homography, at + cv::Point2f{1, 0}) - centre;
    const cv::Point2f down = mapped(homography, at + cv::Point2f{0, 1}) - centre;
    return {across.x, down.x, across.y, down.y};
}

/// Tries the guess at full size first, since the coarser levels are the ones that caustics fill.
Match find_patch(const Pyramid& key, cv::Point2f at, const cv::Matx22f& stretch, const Pyramid& image,
                 cv::Point2f guess) {
    constexpr float sure = 0.7F;
    const Patch<12> finest{key[0], at, stretch};
    const Match direct = finest.find(image[0], guess);
    if (direct.likeness > sure) return direct;
    for (std::size_t level = key.size() - 1; level > 0; --level) {
        const auto shrunk = static_cast<float>(1U << level);
        const Match coarse = Patch<8>{key[level], at / shrunk, stretch}.find(image[level], guess / shrunk);
        if (coarse.likeness > 0.5F) guess = coarse.at * shrunk;
    }
    const Match stepwise = finest.find(image[0], guess);
    return stepwise.likeness > direct.likeness + 0.1F ? stepwise : direct;
}

}  // namespace

Pyramid pyramid_of(const cv::Mat1b& grey, const cv::Mat1b& mask) {
    constexpr int least_side = 40;
    Pyramid levels{{grey, mask}};
    cv::Mat1b level = grey;
    cv::Mat1b seen = mask;
    while (std::min(level.cols, level.rows) >= least_side) {
        cv::pyrDown(cv::Mat1b{level}, level);
        cv::pyrDown(cv::Mat1b{seen}, seen);
        levels.emplace_back(level, seen > 127);
    }
    return levels;
}

cv::Matx33d pixel_to_floor(const Pinhole& pinhole, const CameraPose& pose, double floor) {
    const double height = pose.place.z() - floor;
    const cv::Matx33d ray_to_floor{height, 0, -pose.place.x(), 0, height, -pose.place.y(), 0, 0, -1};
    return ray_to_floor * as_matx(pose.axes) * pinhole.matrix().inv();
}

Tracker::Tracker(const Pinhole& pinhole, Pyramid image, const Keyframe& first, double floor)
    : pinhole_{pinhole}, key_image_{std::move(image)}, bundle_{{first}, {}}, floor_{floor} {
    choose_landmarks();
}

std::optional<Sighting> Tracker::follow(const Pyramid& image, const Keyframe& guess) {
    const auto is_sound = [](const Trial& trial) { return trial.found >= std::max(least_found, trial.sought / 7); };
    const auto refined = [&](const Keyframe& start) {
        Trial trial = attempt(image, start);
        if (trial.found < least_found / 2 || shift_between(start.pose, trial.pose()) < 2) return trial;
        return attempt(image, trial.bundle.keyframes.back());
    };
    Trial trial = refined(guess);
    if (!is_sound(trial) || trial.found < trial.sought / 3) {
        const auto start = search(image, guess);
        Trial other = start ? refined(*start) : Trial{};
        const auto merit = [&](const Trial& each) { return is_sound(each) ? each.found + 5 * each.carried : 0; };
        if (merit(other) > merit(trial)) trial = std::move(other);
    }
    if (!is_sound(trial)) return {};

    if (guess.sensed_axes) keep_pace(trial, guess.pose);
    CameraPose pose = trial.pose();
    first_found_ = std::max(first_found_, trial.found);
    if (shift_between(bundle_.keyframes.back().pose, pose) > keyframe_shift * pinhole_.size.height ||
        trial.found < std::max(first_found_ * 3 / 5, 2 * least_found)) {
        bundle_ = std::move(trial.bundle);
        std::vector<double> heights;
        for (Landmark& landmark : bundle_.landmarks) {
            if (!landmark.is_seen_in(bundle_.keyframes.size() - 1)) continue;
            heights.push_back(bundle_.place_of(landmark).z());
            if (guess.sensed_axes) landmark.expected = landmark.inverse_depth;
        }
        const auto middle = heights.begin() + std::ssize(heights) / 2;
        std::ranges::nth_element(heights, middle);
        if (!heights.empty() && *middle < pose.place.z()) floor_ = *middle;
        bundle_.forget();
        key_image_ = image;
        first_found_ = 0;
        choose_landmarks();
    } else {
        pose.place += bundle_.keyframes.back().pose.place - trial.bundle.keyframes.end()[-2].pose.place;
    }
    return Sighting{pose, trial.carried};
}

Tracker::Trial Tracker::attempt(const Pyramid& image, const Keyframe& guess) const {
    constexpr float least_likeness = 0.55F;
    constexpr double greatest_error = 1;  // Pixels
    const std::size_t key = bundle_.keyframes.size() - 1;
    const CameraPose& key_pose = bundle_.keyframes.back().pose;
    Trial trial{bundle_};
    for (Landmark& landmark : trial.bundle.landmarks) {
        if (!landmark.is_seen_in(key)) continue;
        const Vector3d place = bundle_.place_of(landmark);
        const Vector3d seen = guess.pose.axes.transpose() * (place - guess.pose.place);
        const cv::Point2f expected = pinhole_.pixel(seen);
        if (seen.z() <= 0 || !image[0].contains(expected)) continue;
        ++trial.sought;
        const cv::Matx33d to_key =
            pixel_to_floor(pinhole_, key_pose, place.z()).inv() * pixel_to_floor(pinhole_, guess.pose, place.z());
        const Match match =
            find_patch(key_image_, pinhole_.pixel(landmark.rays.back()), stretch_of(to_key, expected), image, expected);
        if (match.likeness < least_likeness) continue;
        landmark.rays.push_back(pinhole_.ray(match.at));
        ++trial.found;
    }
    trial.bundle.keyframes.push_back(guess);
    if (trial.found < least_found / 2) return trial;

    trial.bundle.adjust(pinhole_.focal.x());
    for (std::size_t i = 0; i < bundle_.landmarks.size(); ++i) {
        Landmark& landmark = trial.bundle.landmarks[i];
        if (landmark.is_seen_in(key + 1) && trial.bundle.error_of(landmark, pinhole_.focal.x()) > greatest_error) {
            landmark = bundle_.landmarks[i];
            --trial.found;
        }
        if (landmark.is_seen_in(key + 1) && landmark.first < key) ++trial.carried;
    }
    if (trial.pose().place.z() <= floor_) trial.found = 0;
    return trial;
}

/// Needs no guess at the place or the heading: it lays the ORB features of both frames on a level floor, and fits a
/// turn, a shift and a change of size.
std::optional<Keyframe> Tracker::search(const Pyramid& image, Keyframe guess) const {
    constexpr int patch_side = 19;
    constexpr int least_agreeing = 7;
    constexpr double slack = 4;  // Pixels
    const auto orb = cv::ORB::create(800, 1.2F, 2, patch_side / 2, 0, 2, cv::ORB::FAST_SCORE, patch_side);
    std::array<std::vector<cv::KeyPoint>, 2> corners;
    std::array<cv::Mat, 2> descriptors;
    orb->detectAndCompute(image[0].bytes(), cv::noArray(), corners[0], descriptors[0]);
    orb->detectAndCompute(key_image_[0].bytes(), cv::noArray(), corners[1], descriptors[1]);
    if (descriptors[0].empty() || descriptors[1].empty()) return {};
    std::vector<cv::DMatch> matches;
    cv::BFMatcher{cv::NORM_HAMMING, true}.match(descriptors[0], descriptors[1], matches);
    if (matches.size() < least_agreeing) return {};

    // Each camera is put at a height of 1 over the origin.
    const CameraPose& key = bundle_.keyframes.back().pose;
    const cv::Matx33d own_floor = pixel_to_floor(pinhole_, {guess.pose.axes, Vector3d::Zero()}, -1);
    const cv::Matx33d key_floor = pixel_to_floor(pinhole_, {key.axes, Vector3d::Zero()}, -1);
    std::array<std::vector<cv::Point2f>, 2> places;
    for (const cv::DMatch& match : matches) {
        places[0].push_back(mapped(own_floor, corners[0][match.queryIdx].pt));
        places[1].push_back(mapped(key_floor, corners[1][match.trainIdx].pt));
    }
    cv::Mat agreeing;
    const cv::Mat1d fit =
        cv::estimateAffinePartial2D(places[0], places[1], agreeing, cv::RANSAC, slack / pinhole_.focal.x());
    if (fit.empty() || cv::countNonZero(agreeing) < least_agreeing) return {};
    const double size = std::hypot(fit(0, 0), fit(1, 0));
    if (size < 0.5 || size > 2) return {};
    if (!guess.sensed_axes) {
        guess.pose.axes = Eigen::AngleAxisd{std::atan2(fit(1, 0), fit(0, 0)), Vector3d::UnitZ()} * guess.pose.axes;
    }
    guess.pose.place = key.place + (key.place.z() - floor_) * Vector3d{fit(0, 2), fit(1, 2), size - 1};
    return guess;
}

/// New landmarks fit a step of any length: a head of coral that fills the view looks like a spurt over the floor. So
/// unless enough old ones vouch for a change of speed, and the larger it is the more must, there has been none.
void Tracker::keep_pace(Trial& trial, const CameraPose& guess) const {
    const std::size_t key = bundle_.keyframes.size() - 1;
    const Vector3d from = bundle_.keyframes.back().pose.place;
    const Vector3d step = trial.pose().place - trial.bundle.keyframes[key].pose.place;
    const double stretch = (guess.place - from).norm() / step.norm();
    if (step.norm() < (from.z() - floor_) / 10 || stretch < 0.3 || stretch > 3) return;
    if (static_cast<double>(trial.carried) >= std::min(6 + 120 * std::abs(std::log(stretch)), 40.0)) return;
    trial.carried = 0;
    std::ranges::copy(bundle_.keyframes, trial.bundle.keyframes.begin());
    trial.bundle.keyframes.back().pose.place = from + stretch * step;
    for (std::size_t i = 0; i < bundle_.landmarks.size(); ++i) {
        Landmark& landmark = trial.bundle.landmarks[i];
        if (landmark.first == key) {
            landmark.inverse_depth /= stretch;
        } else {
            landmark = bundle_.landmarks[i];
        }
    }
}

/// About how many pixels the floor moves between the two views.
double Tracker::shift_between(const CameraPose& a, const CameraPose& b) const {
    const double turn = Eigen::AngleAxisd{Eigen::Matrix3d{a.axes * b.axes.transpose()}}.angle();
    return pinhole_.focal.x() * std::max((a.place - b.place).norm() / (a.place.z() - floor_), turn);
}

/// The best corner of each cell that has no landmark. Detail has an even contrast, so sand gets as many as coral.
void Tracker::choose_landmarks() {
    constexpr double cells = 260;
    constexpr int edge = 4;
    const int side = std::max(cvRound(std::sqrt(pinhole_.size.area() / cells)), 4);
    const cv::Rect inner{edge, edge, pinhole_.size.width - 2 * edge, pinhole_.size.height - 2 * edge};
    const std::size_t key = bundle_.keyframes.size() - 1;
    const CameraPose& pose = bundle_.keyframes.back().pose;

    cv::Mat1b filled(pinhole_.size.height / side + 1, pinhole_.size.width / side + 1, std::uint8_t{0});
    for (const Landmark& landmark : bundle_.landmarks) {
        const cv::Point at = pinhole_.pixel(landmark.rays.back());
        if (landmark.is_seen_in(key) && inner.contains(at)) filled(at.y / side, at.x / side) = 1;
    }
    cv::Mat1f strength;
    cv::cornerMinEigenVal(key_image_[0].pixels(), strength, 7);
    for (int row = 0; row < filled.rows; ++row) {
        for (int column = 0; column < filled.cols; ++column) {
            const cv::Rect cell = cv::Rect{column * side, row * side, side, side} & inner;
            if (filled(row, column) != 0 || cell.empty()) continue;
            double strongest = 0;
            cv::Point at;
            cv::minMaxLoc(strength(cell), nullptr, &strongest, nullptr, &at);
            const Vector3d ray = pinhole_.ray(cell.tl() + at);
            const double sinking = -(pose.axes * ray).z();
            if (strongest < 0.01 || sinking < 0.2) continue;
            const double expected = sinking / (pose.place.z() - floor_);
            bundle_.landmarks.push_back({key, {ray}, expected, expected});
        }
    }
}

}  // namespace wrasse::survey
