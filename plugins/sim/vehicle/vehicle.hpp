#pragma once

#include "flipper.hpp"
#include "instruments.hpp"

#include <wrasse/messages/control.hpp>

#include <deque>

namespace wrasse::sim {

/// Aqua in moving water. It starts level, at x = y = 0, heading along x and drifting with the water.
class Vehicle {
public:
    static constexpr Time step = std::chrono::milliseconds{5};

    struct Settings {
        double depth = 0;
        SeaState sea{};
        double wet_weight = Hull{}.wet_weight;
        double mass_scale = 1;
        double drag_scale = 1;
        double thrust_scale = 1;
        double stiffness = Flipper::Blade{}.stiffness;
        double asymmetry = 1;  ///< Scales the errors of trim, and the differences between the flippers
        Time delay{};          ///< Of sensed()
    };

    Vehicle(const Settings& settings, std::uint64_t seed);

    /// Takes the whole steps that fit before `time`.
    void advance_to(Time time, const FlipperCommand& command);

    const Motion& motion() const { return history_.back().motion; }
    /// What reaches the instruments' readers now.
    const Sample& sensed() const { return history_.front(); }

private:
    Hull hull_;
    std::array<Flipper, 6> flippers_;
    Water water_;
    Time time_{};
    std::deque<Sample> history_;
};

}  // namespace wrasse::sim
