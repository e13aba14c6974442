#include "aim.hpp"
#include "trail.hpp"

#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include <algorithm>
#include <utility>

namespace wrasse::smoothing {

struct TrailNode : Node {
    /// Without predictions the vehicle soon stops, so a longer gap adds no more to the trail.
    static constexpr Time longest_gap = 1s;

    Input<Steering> steering{this, "steering", "Class probabilities for each image"};
    Latest<Imu> imu{this, "imu", 300ms, "The vehicle's attitude"};
    Latest<Speed> speed{this, "speed", 1s, "The speed that it is told to swim at; without it, `cruise_m_s`", optional};
    Output<Steering> diverted{this, "diverted", "The same, with turns towards old ground made less likely"};

    Param<double> aversion{this,
                           "aversion",
                           1.0,
                           between(0, 5),
                           "An earlier pass divides a turn's odds by e to this power; 0 for no effect",
                           adjustable};
    Param<double> cruise{this, "cruise_m_s", 0.45, between(0.01, 5), "The vehicle's speed at v = 1"};

    Trail trail;
    std::optional<Time> last;

    void process() override {
        const Time gap = std::clamp(observed() - last.value_or(observed()), Time{}, longest_gap);
        last = observed();
        Steering result = *steering;
        // What is not sound goes on as it is, for the nodes that stop the vehicle.
        if (const auto attitude = imu ? attitude_from(*imu) : std::nullopt; attitude && is_sound(result)) {
            const double heading = aim_along(*attitude * Eigen::Vector3d::UnitX()).heading;
            trail.advance(heading, effort() * *cruise * to_seconds(gap));
            result.yaw = trail.divert(result.yaw, heading, *aversion);
        }
        diverted.send(result);
    }

private:
    double effort() const {
        if (!speed.connected()) return 1;
        return speed && speed->v > 0 ? std::min(speed->v, 1.0) : 0;
    }
};
WRASSE_NODE(TrailNode, "smoothing.trail", "Leans the steering away from where the vehicle has already been");

}  // namespace wrasse::smoothing
