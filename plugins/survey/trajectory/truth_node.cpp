#include "common/replace_file.hpp"
#include "trajectory/track_files.hpp"

#include <wrasse/node.hpp>

#include <algorithm>
#include <cmath>
#include <complex>

namespace wrasse::survey {

struct DriftNode : Node {
    static constexpr Role role = Role::observer;

    Latest<Odometry> truth{this, "truth", forever, "The true pose"};
    Input<Image> image{this, "image", "The downward camera's images, for their times"};
    Input<Trajectory> trajectory{this, "trajectory", "The track that was found from them"};

    std::vector<Fix> poses;

    void process() override {
        if (image && truth && image.time() - truth.time() < 100ms)
            poses.push_back({to_seconds(image.time()), truth->pose.pose});
        if (trajectory && trajectory->in_metres) compare(trajectory->fixes);
    }

    void stop() override {
        std::string tum;
        for (const Fix& fix : poses) tum += tum_line(fix.time, fix.pose);
        if (!tum.empty()) common::replace_file(run_folder() / "truth.tum", tum);
    }

private:
    /// Drift is the worst error once the tracks start at one place with one heading. `worst_error_m` leaves the
    /// heading as it is, and so includes the compass's own error. The scale is never fitted.
    void compare(const Array<Fix>& fixes) const {
        using Place = std::complex<double>;
        const auto place = [](const Fix& fix) { return Place{fix.pose.position.x, fix.pose.position.y}; };
        const auto heading = [](const Fix& fix) {
            const auto& [x, y, z, w] = fix.pose.orientation;
            return std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
        };
        std::optional<std::pair<Fix, Fix>> first;  // True, and found
        double length = 0;
        double worst = 0;
        double drift = 0;
        for (std::size_t i = 0; i < poses.size(); ++i) {
            if (i > 0) length += std::abs(place(poses[i]) - place(poses[i - 1]));
            const Fix* found = std::ranges::lower_bound(fixes, poses[i].time, {}, &Fix::time);
            if (found == fixes.end() || found->time != poses[i].time) continue;
            if (!first) first.emplace(poses[i], *found);
            const Place true_way = place(poses[i]) - place(first->first);
            const Place way = place(*found) - place(first->second);
            worst = std::max(worst, std::abs(way - true_way));
            drift = std::max(
                drift, std::abs(way * std::polar(1.0, heading(first->first) - heading(first->second)) - true_way));
        }
        if (!first || length == 0) return;
        metric("true_distance_m", length);
        metric("worst_error_m", worst);
        metric("drift", drift / length);
    }
};
WRASSE_NODE(DriftNode, "survey.drift", "Scores a trajectory against ground truth, and writes that as truth.tum");

}  // namespace wrasse::survey
