#include "vehicle.hpp"

namespace wrasse::sim {
namespace {

using Eigen::Vector3d;

const std::array<Vector3d, 6> shoulders{{{0.249, 0.1545, 0},
                                         {-0.007, 0.2045, 0},
                                         {-0.249, 0.1545, 0},
                                         {0.249, -0.1545, 0},
                                         {-0.007, -0.2045, 0},
                                         {-0.249, -0.1545, 0}}};

// No real robot is symmetrical, and a symmetrical one would never roll. These are the bounds of its faults.
constexpr double thrust_mismatch = 0.1;
constexpr double misalignment = 0.03;
constexpr double trim_error_forward = 3e-4;
constexpr double trim_error_sideways = 1e-4;

}  // namespace

Vehicle::Vehicle(const Settings& settings, std::uint64_t seed) : water_{settings.sea, seed} {
    std::mt19937_64 random{~seed};
    const auto fault = [&](double bound) {
        return settings.asymmetry * std::uniform_real_distribution{-bound, bound}(random);
    };

    hull_.wet_weight = settings.wet_weight;
    hull_.centre_of_buoyancy += Vector3d{fault(trim_error_forward), fault(trim_error_sideways), 0};
    hull_.mass *= settings.mass_scale;
    for (Vector3d* mass : {&hull_.inertia, &hull_.added_mass, &hull_.added_inertia}) *mass *= settings.mass_scale;
    for (Vector3d* drag : {&hull_.linear_drag, &hull_.linear_damping, &hull_.quadratic_drag, &hull_.quadratic_damping,
                           &hull_.stern_lift}) {
        *drag *= settings.drag_scale;
    }
    for (std::size_t index = 0; index < flippers_.size(); ++index) {
        Flipper::Blade blade{.shoulder = shoulders[index], .stiffness = settings.stiffness};
        blade.thrust *= settings.thrust_scale * (1 + fault(thrust_mismatch));
        blade.dynamic_area *= settings.drag_scale;
        blade.misalignment = fault(misalignment);
        flippers_[index] = Flipper{blade};
    }

    const Sample first{.motion = {.position = {0, 0, -settings.depth}}};
    history_.assign(1 + (settings.delay + step - Time{1}) / step, first);
}

void Vehicle::advance_to(Time time, const FlipperCommand& command) {
    constexpr double dt = to_seconds(step);
    for (; time_ + step <= time; time_ += step) {
        Sample next = history_.back();
        Wrench total;
        for (std::size_t index = 0; index < flippers_.size(); ++index) {
            const Stroke stroke{command.offset[index], command.amplitude[index], command.frequency[index],
                                command.phase[index]};
            const Wrench wrench = flippers_[index].advance(stroke, next.motion, dt);
            total.force += wrench.force;
            total.moment += wrench.moment;
        }
        next.specific_force = hull_.advance(next.motion, total, water_.at(to_seconds(time_) + dt / 2), dt);
        history_.push_back(next);
        history_.pop_front();
    }
}

}  // namespace wrasse::sim
