#include "pictures.hpp"

#include "common/jpeg.hpp"
#include "common/labelling.hpp"
#include "markup.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace wrasse::report {
namespace {

cv::Scalar bgr(std::uint32_t rgb) { return cv::Scalar(rgb & 0xff, rgb >> 8 & 0xff, rgb >> 16); }

int part_of(int length, double share) {
    return static_cast<int>(std::lround(length * std::fmin(std::fmax(share, 0), 1)));
}

/// For each pixel, the colour whose words lie thickest around it, or black if no word is near.
cv::Mat3b topic_regions(cv::Size size, const Words& words, std::span<const std::uint8_t> labels,
                        const Palette& palette) {
    constexpr int columns = 96;    // Along the longer side of the grid of votes.
    constexpr double reach = 1.3;  // The standard deviation of a vote, in cells.
    const int longer = std::max(size.width, size.height);
    const cv::Size grid(std::max(columns * size.width / longer, 1), std::max(columns * size.height / longer, 1));

    std::map<std::uint32_t, cv::Mat1f> votes;
    for (std::size_t i = 0; i < std::min({labels.size(), words.x.size(), words.y.size()}); ++i) {
        cv::Mat1f& cells = votes[palette.rgb(labels[i])];
        if (cells.empty()) cells = cv::Mat1f::zeros(grid);
        cells(common::cell_along(words.y[i], words.height, grid.height),
              common::cell_along(words.x[i], words.width, grid.width)) += 1;
    }
    cv::Mat3b regions = cv::Mat3b::zeros(size);
    cv::Mat1f thickest(size, 0.02F);  // What a lone word gives at about two cells.
    cv::Mat1f density;
    for (auto& [rgb, cells] : votes) {
        cv::GaussianBlur(cells, cells, {}, reach);
        cv::resize(cells, density, size);
        regions.setTo(bgr(rgb), density > thickest);
        thickest = cv::max(thickest, density);
    }
    return regions;
}

int gauges_height(int width) { return width / 64 * 4; }

void draw_gauges(std::span<const float> shares, double q, double speed, const Palette& palette, cv::Mat canvas) {
    const int unit = canvas.rows / 4;
    canvas = bgr(0x14262e);

    const cv::Scalar white = cv::Scalar::all(255);
    const auto gauge = [&](int column, const std::string& label) {
        const int left = column * canvas.cols / 3 + unit;
        cv::putText(canvas, label, {left, unit * 3 / 2}, cv::FONT_HERSHEY_SIMPLEX, unit / 26.0, white,
                    std::max(unit / 14, 1), cv::LINE_AA);
        const cv::Rect track(left, 2 * unit, canvas.cols / 3 - 2 * unit, unit * 5 / 4);
        cv::rectangle(canvas, track, bgr(0x52656e), cv::FILLED);
        return track;
    };
    const auto fill = [&](const cv::Rect& track, double from, double to, const cv::Scalar& colour) {
        const int left = part_of(track.width, from);
        cv::rectangle(canvas, {track.x + left, track.y, part_of(track.width, to) - left, track.height}, colour,
                      cv::FILLED);
    };
    const cv::Rect topics = gauge(0, "Topics");
    double sum = 0;
    for (std::size_t k = 0; k < shares.size(); sum += shares[k++])
        fill(topics, sum, sum + shares[k], bgr(palette.rgb(k)));
    fill(gauge(1, fmt::format("Surprise {:.2f}", q)), 0, q, white);
    fill(gauge(2, fmt::format("Speed {:.0f}%", 100 * speed)), 0, speed, white);
}

}  // namespace

std::string embed(const cv::Mat& image, std::string_view description) {
    return embed_jpeg(common::encode_jpeg(image, 80), description);
}

cv::Mat square_around(const cv::Mat& image, cv::Point2d centre, double side) {
    const int pixels = std::clamp(part_of(std::max(image.cols, image.rows), side), 1, std::min(image.cols, image.rows));
    return image({std::clamp(part_of(image.cols, centre.x) - pixels / 2, 0, image.cols - pixels),
                  std::clamp(part_of(image.rows, centre.y) - pixels / 2, 0, image.rows - pixels), pixels, pixels});
}

cv::Mat shrink(const cv::Mat& image, int longest) {
    const double scale = static_cast<double>(longest) / std::max(image.cols, image.rows);
    if (scale >= 1) return image.clone();
    const cv::Size size(std::max(part_of(image.cols, scale), 1), std::max(part_of(image.rows, scale), 1));
    cv::Mat small = image;
    while (small.cols >= 2 * size.width && small.rows >= 2 * size.height) {  // OpenCV averages quickly only by halves.
        const cv::Size half = small.size() / 2;
        cv::resize(small({{0, 0}, half * 2}), small, half, 0, 0, cv::INTER_AREA);
    }
    cv::resize(small, small, size);
    return small;
}

void draw_topics(const cv::Mat& image, const Words& words, std::span<const std::uint8_t> labels, const Palette& palette,
                 cv::Mat& canvas) {
    cv::Mat grey = image;  // The sea's own colours would be taken for topics.
    if (image.channels() == 3) cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
    cv::cvtColor(grey, canvas, cv::COLOR_GRAY2BGR);

    const cv::Mat3b regions = topic_regions(image.size(), words, labels, palette);
    cv::Mat1b shade;  // Differs from one of the palette's colours to another.
    cv::cvtColor(regions, shade, cv::COLOR_BGR2GRAY);
    cv::Mat tinted;
    cv::addWeighted(canvas, 0.8, regions, 0.5, -25, tinted);
    tinted.copyTo(canvas, shade);
    cv::Mat1b borders;
    cv::morphologyEx(shade, borders, cv::MORPH_GRADIENT, cv::Mat());
    regions.copyTo(canvas, cv::min(borders, shade));
}

cv::Size annotated_size(cv::Size image, int width) {
    const int panel = width / 2;
    const int height = std::max(part_of(2 * panel, image.height / (2.0 * image.width)), 1);
    return {2 * panel, height + gauges_height(2 * panel)};
}

void annotate(const cv::Mat& image, const Topics& topics, double q, double speed, const cv::Mat& canvas) {
    const cv::Size panel(canvas.cols / 2, canvas.rows - gauges_height(canvas.cols));
    cv::Mat plain = canvas({{0, 0}, panel});
    cv::Mat tinted = canvas({{panel.width, 0}, panel});
    cv::Mat fitted;
    cv::resize(shrink(image, std::max(panel.width, panel.height)), fitted, panel);
    if (fitted.channels() == 1) cv::cvtColor(fitted, fitted, cv::COLOR_GRAY2BGR);
    fitted.copyTo(plain);

    const Palette palette = Palette::repeating(topics.distribution.size());
    draw_topics(fitted, topics.words, topics.labels, palette, tinted);
    draw_gauges(topics.distribution, q, speed, palette, canvas.rowRange(panel.height, canvas.rows));
}

}  // namespace wrasse::report
