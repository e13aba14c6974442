#pragma once

#include "flippers.hpp"

#include <optional>

namespace wrasse::aqua {

/// The last word on what the robot is sent: commands within the motors' limits while they and the permit are fresh,
/// then a stop, then silence, which leaves the robot to its other controllers.
class Helm {
public:
    struct Orders {
        FlipperCommand flippers{};
        BodyCommand body{};
        bool alive = true;  ///< The keepalive
    };

    /// From cruising, parked flippers take about this long to stop the robot.
    static constexpr Time braking = std::chrono::seconds{1};

    /// A stop brakes first only if the flippers are ours to place.
    explicit Helm(bool brakes) : brakes_{brakes} {}

    void permit(Time until) { permitted_until_ = until; }
    /// A command that is not finite counts as one that has expired.
    void steer(const FlipperCommand& flippers, Time until);
    void steer(const BodyCommand& body, Time until);

    /// `ready` is whether the robot has been set up to take our commands.
    std::optional<Orders> step(Time now, bool ready);

    bool permitted(Time now) const { return now < permitted_until_; }
    bool silent() const { return farewells_left_ == 0; }

private:
    bool brakes_;
    Time permitted_until_ = Time::min();
    Time commanded_until_ = Time::min();
    Orders wanted_;
    PerFlipper offset_{};  ///< A stopped robot trails its flippers
    Time last_step_{};
    Time last_driven_{};
    int farewells_left_ = 0;
};

}  // namespace wrasse::aqua
