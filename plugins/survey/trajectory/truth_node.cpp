#include "common/replace_file.hpp"
#include "trajectory/track_files.hpp"

#include <wrasse/node.hpp>

#include <algorithm>
#include <cmath>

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
    /// The two tracks are made to start at one place. Nothing else is fitted: neither the heading nor the scale.
    void compare(const Array<Fix>& fixes) const {
        const auto between = [](const Point& a, const Point& b) { return Point{b.x - a.x, b.y - a.y, b.z - a.z}; };
        const auto apart = [&](const Point& a, const Point& b) {
            const auto [x, y, z] = between(a, b);
            return std::hypot(x, y, z);
        };
        std::optional<Point> first_offset;
        double length = 0;
        double worst = 0;
        for (std::size_t i = 0; i < poses.size(); ++i) {
            if (i > 0) length += apart(poses[i - 1].pose.position, poses[i].pose.position);
            const Fix* found = std::ranges::lower_bound(fixes, poses[i].time, {}, &Fix::time);
            if (found == fixes.end() || found->time != poses[i].time) continue;
            const Point offset = between(poses[i].pose.position, found->pose.position);
            if (!first_offset) first_offset = offset;
            worst = std::max(worst, apart(*first_offset, offset));
        }
        if (!first_offset || length == 0) return;
        metric("true_distance_m", length);
        metric("worst_error_m", worst);
        metric("drift", worst / length);
    }
};
WRASSE_NODE(DriftNode, "survey.drift", "Scores a trajectory against ground truth, and writes that as truth.tum");

}  // namespace wrasse::survey
