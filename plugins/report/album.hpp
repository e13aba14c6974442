#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "common/even_sample.hpp"
#include "dive_log.hpp"

namespace wrasse::report {

/// A frame that the report may show.
struct Photo {
    std::int64_t time = 0;
    Frame frame{};
    Topics topics{};     ///< Without the model.
    Image image{};       ///< Shared with the graph, or empty once `jpeg` has taken its place.
    std::string jpeg{};  ///< At full quality.
    std::optional<Point> place{};

    /// Valid while the photo is.
    cv::Mat pixels() const;
    std::string full_jpeg() const;
};

/// A stretch for which the robot lingered.
struct Slowdown {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    double q = 0;  ///< The highest.
    Photo peak{};  ///< The frame that had it.
};

/// The few frames of a dive that are worth keeping: the summary's, the slow-downs', and small copies at even intervals.
class Album {
public:
    static constexpr int sample_side = 640;
    static constexpr std::size_t most_samples = 48;
    static constexpr std::size_t most_slowdowns = 6;

    /// Summary frames cost nothing to keep until they fill `raw_bytes`; then the oldest are compressed.
    explicit Album(std::size_t raw_bytes = 192 << 20) : raw_bytes_(raw_bytes) {}

    void add(const Observation& observation);

    /// A member of the latest summary or a candidate for it. Null if that frame never came, or had no pixels.
    const Photo* find(std::int64_t time) const;

    /// The most surprising, in order of time.
    std::span<const Slowdown> slowdowns() const { return slowdowns_; }

    /// All the small copies: at least half of `most_samples`, once there were that many frames.
    const std::vector<Photo>& samples() const { return samples_.items(); }

    /// The samples nearest to the middles of `count` equal parts of the dive.
    std::vector<const Photo*> evenly_spaced(std::size_t count) const;

private:
    void keep_for_summary(const Photo& photo, const Summary& summary);
    void follow_slowdown(const Photo& photo, double q, double speed);

    std::size_t raw_bytes_;
    std::map<std::int64_t, Photo> kept_;
    std::vector<Slowdown> slowdowns_;
    std::optional<Slowdown> present_;  ///< The one under way, whether or not it has earned a place.
    common::EvenSample<Photo> samples_{most_samples};
};

}  // namespace wrasse::report
