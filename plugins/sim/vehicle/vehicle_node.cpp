#include "vehicle.hpp"

#include <wrasse/node.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace wrasse::sim {

struct VehicleNode : Node {
    // On the live clock, sensors that waited behind a camera would stall the autopilot.
    static constexpr bool control = true;
    static constexpr Time imu_period = 20ms;
    static constexpr Time depth_period = 100ms;

    // The robot, too, repeats its last stroke for three seconds.
    Latest<FlipperCommand> flippers{this, "flippers", 3s, "The strokes to make; a feedback edge"};
    Latest<Progress> progress{this, "progress", forever, "Ends the run when the mission is done; a feedback edge",
                              optional};
    Output<Imu> imu{this, "imu", "Attitude, rates and acceleration at 50 Hz, noisy and late"};
    Output<Depth> depth{this, "depth", "Depth at 10 Hz, noisy and late"};
    Output<Odometry> truth{this, "truth", "The true pose, and motion through the water, at 50 Hz; not for controllers"};

    Param<double> start_depth{this, "depth", 4.0, between(0, 1000), "Metres below the surface at the start"};
    Param<double> surge{this, "surge_m_s", 0.1, between(0, 1), "Amplitude of the water's swaying under the swell"};
    Param<double> vertical_share{this, "surge_vertical", 0.5, between(0, 1), "Vertical surge over horizontal surge"};
    Param<double> current{this, "current_m_s", 0.0, between(0, 3), "Speed of a steady current"};
    Param<double> current_heading{this, "current_heading_rad", 0.0, between(-6.3, 6.3), "Where the current flows to"};
    Param<double> wet_weight{this, "wet_weight_n", Hull{}.wet_weight, between(-20, 20), "Weight less buoyancy"};
    Param<double> mass_scale{this, "mass_scale", 1.0, between(0.4, 3), "Scales mass, added mass and inertia"};
    Param<double> drag_scale{this, "drag_scale", 1.0, between(0.2, 3), "Scales all drag, and the flippers' lift"};
    Param<double> thrust_scale{this, "thrust_scale", 1.0, between(0, 3), "Scales the thrust of a stroke"};
    Param<double> stiffness{this, "stiffness", Flipper::Blade{}.stiffness, between(0, 1),
                            "The share of its own sweep with which a flipper paddles; 1 is rigid"};
    Param<double> asymmetry{this, "asymmetry", 1.0, between(0, 5), "Scales errors of trim and unequal flippers"};
    Param<double> noise{this, "noise_scale", 1.0, between(0, 20), "Scales the sensors' noise and bias"};
    Param<double> delay{this, "delay_s", 0.02, between(0, 1), "Age of the sensors' readings, which their times hide"};

    std::optional<Vehicle> vehicle;
    std::optional<Instruments> instruments;
    FlipperCommand last_command;
    std::int64_t last_depth_period = -1;

    void start() override {
        const Eigen::Vector2d flow{std::cos(*current_heading), std::sin(*current_heading)};
        // The run's seed, so that a renamed node swims in the same water.
        vehicle.emplace(Vehicle::Settings{.depth = *start_depth,
                                          .sea = {*surge, *vertical_share, *current * flow},
                                          .wet_weight = *wet_weight,
                                          .mass_scale = *mass_scale,
                                          .drag_scale = *drag_scale,
                                          .thrust_scale = *thrust_scale,
                                          .stiffness = *stiffness,
                                          .asymmetry = *asymmetry,
                                          .delay = from_seconds(*delay)},
                        run_seed());
        instruments.emplace(*noise, seed());
        report();
        set_timer(imu_period);
    }

    void tick() override {
        last_command = flippers ? checked(*flippers) : FlipperCommand{.offset = last_command.offset};
        vehicle->advance_to(now(), last_command);
        report();
        if (progress && progress->done) finish();
    }

private:
    static FlipperCommand checked(const FlipperCommand& command) {
        for (const auto* values : {&command.offset, &command.amplitude, &command.frequency, &command.phase}) {
            if (!std::ranges::all_of(*values, [](double value) { return std::isfinite(value); })) {
                throw std::runtime_error{"a command on 'flippers' is not finite; correct the gait that sent it"};
            }
        }
        return command;
    }

    void report() {
        truth.send(odometry_of(vehicle->motion()));
        imu.send(instruments->read_imu(vehicle->sensed(), to_seconds(imu_period)));
        const std::int64_t period = observed() / depth_period;
        if (std::exchange(last_depth_period, period) != period) depth.send(instruments->read_depth(vehicle->sensed()));
    }
};
WRASSE_NODE(VehicleNode, "sim.vehicle", "Aqua's body, flippers and sensors, in surge and current");

}  // namespace wrasse::sim
