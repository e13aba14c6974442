#include "vision/disparities.hpp"

#include "vision/patch.hpp"

#include <opencv2/core/hal/hal.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace wrasse::survey {
namespace {

constexpr float row_slack = 1.5F;     // Pixels: what is left of a real calibration's error.
constexpr float least_disparity = 3;  // With less, a distance may be a tenth out.

/// In order of their rows.
struct Features {
    std::vector<cv::KeyPoint> corners;
    cv::Mat descriptors;
};

/// Upright and at one scale, since a rectified pair differs in neither. The nearest thing is most often at the edge of
/// the view, where ORB describes nothing unless the image is padded.
Features orb_features(const Detail& detail, const cv::Mat1b& mask) {
    constexpr int patch_side = 17;
    constexpr int threshold = 40;
    cv::Mat1b image = detail.bytes();
    Features features;
    cv::FAST(image, features.corners, threshold);
    cv::KeyPointsFilter::runByPixelsMask(features.corners, mask);
    cv::copyMakeBorder(image, image, patch_side, patch_side, patch_side, patch_side, cv::BORDER_CONSTANT, 128);
    const cv::Point2f border{patch_side, patch_side};
    for (cv::KeyPoint& corner : features.corners) corner = {corner.pt + border, patch_side, 0};
    const auto orb = cv::ORB::create();
    orb->setPatchSize(patch_side);
    orb->setEdgeThreshold(patch_side);
    orb->compute(image, features.corners, features.descriptors);
    for (cv::KeyPoint& corner : features.corners) corner.pt -= border;
    return features;
}

/// Those that are each other's best, and clearly so.
std::vector<Disparity> orb_matches(const Features& left, const Features& right, float most_disparity) {
    constexpr int most_bits = 70;
    struct Best {
        int index = -1;
        int distance = 256;
        int runner_up = 256;

        void offer(int other, int bits) {
            runner_up = std::min(runner_up, std::max(distance, bits));
            if (bits < distance) std::tie(index, distance) = std::pair{other, bits};
        }
    };
    std::vector<Best> of_left(left.corners.size());
    std::vector<Best> of_right(right.corners.size());
    for (int i = 0; i < std::ssize(of_left); ++i) {
        const cv::Point2f at = left.corners[i].pt;
        const auto first = std::ranges::lower_bound(right.corners, at.y - row_slack, {},
                                                    [](const cv::KeyPoint& corner) { return corner.pt.y; });
        for (auto j = static_cast<int>(first - right.corners.begin());
             j < std::ssize(of_right) && right.corners[j].pt.y <= at.y + row_slack; ++j) {
            const float disparity = at.x - right.corners[j].pt.x;
            if (disparity < 0 || disparity > most_disparity) continue;
            const int bits = cv::hal::normHamming(left.descriptors.ptr(i), right.descriptors.ptr(j), 32);
            of_left[i].offer(j, bits);
            of_right[j].offer(i, bits);
        }
    }
    std::vector<Disparity> matches;
    for (int i = 0; i < std::ssize(of_left); ++i) {
        const auto [j, distance, runner_up] = of_left[i];
        if (j < 0 || of_right[j].index != i || distance > most_bits || distance > 0.85 * runner_up) continue;
        matches.push_back({left.corners[i].pt, left.corners[i].pt.x - right.corners[j].pt.x});
    }
    return matches;
}

/// Disparities on a grid, which spread from cell to cell while the two images agree.
class Surfaces {
public:
    Surfaces(const Detail& left, const Detail& right, float horizon)
        : left_{left}, right_{right}, horizon_{horizon}, taken_(left.pixels().size() / spacing, 0) {}

    void grow_from(const Disparity& seed) {
        std::vector<Cell> surface;
        try_cell({cv::Point{seed.pixel} / spacing, seed.disparity}, 0.7F, surface);
        for (std::size_t next = 0; next < surface.size(); ++next) {
            const Cell from = surface[next];
            for (const cv::Point step : {cv::Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
                try_cell({from.place + step, from.disparity, from.slant}, 0.65F, surface);
            }
        }
        if (surface.size() < least_cells) return;
        for (const Cell& cell : surface) found_.push_back({centre_of(cell.place), cell.disparity});
    }

    const std::vector<Disparity>& found() const { return found_; }

private:
    static constexpr int spacing = 4;  // Pixels
    static constexpr std::size_t least_cells = 16;
    static constexpr float floor_slant = 0.3F;

    struct Cell {
        cv::Point place;
        float disparity;
        float slant = 0;  ///< The rise in disparity from one row to the next, which is steep on a near floor
    };

    static cv::Point2f centre_of(cv::Point cell) { return cv::Point2f{cell * spacing} + cv::Point2f{1.5F, 1.5F}; }

    void try_cell(Cell cell, float least_likeness, std::vector<Cell>& surface) {
        if (!cell.place.inside({{}, taken_.size()}) || taken_(cell.place) != 0) return;
        const cv::Point2f at = centre_of(cell.place);
        // Within one surface the distance changes by a small share. A seed is known only to a pixel or two.
        const float greatest_step = surface.empty() ? 2.5F : std::min(0.2F + cell.disparity / 10, 2.5F);
        for (const float slant : {cell.slant, cell.slant == 0 ? floor_slant : 0}) {
            const Patch<8> patch{left_, at, {1, slant, 0, 1}};
            // Streaks along the rows, as of waves seen from below, fit at any disparity.
            if (patch.variance_across() > (at.y < horizon_ ? 3.5F : 8)) return;
            const Match match = patch.find(right_, {at.x - cell.disparity, at.y});
            const float disparity = at.x - match.at.x;
            if (match.likeness < least_likeness || std::abs(match.at.y - at.y) > row_slack ||
                std::abs(disparity - cell.disparity) > greatest_step || disparity < least_disparity) {
                continue;
            }
            taken_(cell.place) = 1;
            surface.push_back({cell.place, disparity, slant});
            return;
        }
    }

    const Detail& left_;
    const Detail& right_;
    float horizon_;
    cv::Mat1b taken_;
    std::vector<Disparity> found_;
};

}  // namespace

std::vector<Disparity> match_rows(const Rectified& left, const Rectified& right, float horizon) {
    const Detail left_detail{left.grey, left.mask};
    const Detail right_detail{right.grey, right.mask};
    Surfaces surfaces{left_detail, right_detail, horizon};
    for (const Disparity& seed : orb_matches(orb_features(left_detail, left.mask),
                                             orb_features(right_detail, right.mask), left.grey.cols / 3.0F)) {
        surfaces.grow_from(seed);
    }
    return surfaces.found();
}

}  // namespace wrasse::survey
