#include "helm.hpp"

#include <cmath>
#include <utility>

namespace wrasse::aqua {
namespace {

constexpr double max_frequency = 3;
/// The robot's queues hold one message, and the last must leave before the connection closes.
constexpr int farewells = 5;
/// After a stall, the flippers still turn no further than in two ordinary steps.
constexpr Time longest_step = std::chrono::milliseconds{40};

}  // namespace

void Helm::steer(const FlipperCommand& flippers, Time until) {
    commanded_until_ = until;
    wanted_.flippers = flippers;
    const auto bound = [this](PerFlipper& values, double least, double most) {
        for (double& value : values) {
            if (!std::isfinite(value)) commanded_until_ = Time::min();
            value = std::clamp(value, least, most);
        }
    };
    bound(wanted_.flippers.offset, -pi, pi);
    bound(wanted_.flippers.amplitude, 0, max_thrust * cruising_amplitude);
    bound(wanted_.flippers.frequency, 0, max_frequency);
    bound(wanted_.flippers.phase, -2 * pi, 2 * pi);
}

void Helm::steer(const BodyCommand& body, Time until) {
    const bool finite = std::isfinite(body.surge + body.heave + body.roll + body.pitch + body.yaw);
    commanded_until_ = finite ? until : Time::min();
    wanted_.body = body;
}

std::optional<Helm::Orders> Helm::step(Time now, bool ready) {
    const double dt = to_seconds(std::min(now - std::exchange(last_step_, now), longest_step));
    Orders orders;
    if (ready && permitted(now) && now < commanded_until_) {
        last_driven_ = now;
        farewells_left_ = farewells;
        orders = wanted_;
    } else if (silent()) {
        return {};
    } else if (brakes_ && now - last_driven_ < braking) {
        orders.flippers = parking_gait(offset_, dt);
    } else {
        // A false keepalive throws the flippers to the rear, so they are brought there first.
        orders.flippers = strokes({}, {});
        orders.alive = offset_ != PerFlipper{};
        if (!orders.alive) --farewells_left_;
    }
    for (std::size_t index = 0; index < flipper_count; ++index) {
        offset_[index] = slewed(offset_[index], orders.flippers.offset[index], dt);
    }
    orders.flippers.offset = offset_;
    return orders;
}

}  // namespace wrasse::aqua
