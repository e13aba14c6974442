#include "vehicle/vehicle.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/harness.hpp>

#include <gmock/gmock.h>

namespace wrasse::sim {
namespace {

using Eigen::Vector3d;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr double pi = std::numbers::pi;
constexpr double dt = to_seconds(Vehicle::step);
const Water::Flow still{Vector3d::Zero(), Vector3d::Zero()};

/// Neutral, with no righting moment and only quadratic drag.
Hull plain_hull() {
    Hull hull;
    hull.wet_weight = 0;
    hull.linear_drag = hull.linear_damping = hull.stern_lift = hull.centre_of_buoyancy = Vector3d::Zero();
    return hull;
}

Hull frictionless_hull() {
    Hull hull = plain_hull();
    hull.quadratic_drag = hull.quadratic_damping = Vector3d::Zero();
    return hull;
}

Motion after(double seconds, const Hull& hull, Motion motion, const Wrench& wrench = {}) {
    motion.position.z() = -100;
    for (long step = std::lround(seconds / dt); step > 0; --step) hull.advance(motion, wrench, still, dt);
    return motion;
}

double kinetic_energy(const Hull& hull, const Motion& motion) {
    const Vector3d mass = hull.added_mass.array() + hull.mass;
    return (mass.dot(motion.velocity.cwiseAbs2()) + (hull.inertia + hull.added_inertia).dot(motion.rates.cwiseAbs2())) /
           2;
}

Motion tumbling() { return {.velocity = {0.4, -0.1, 0.2}, .rates = {1, -0.5, 0.7}}; }

TEST(Hull, GainsSpeedAsAHyperbolicTangent) {
    const double terminal = std::sqrt(2 / 11.3);
    for (const double time : {1.0, 5.0, 60.0}) {
        EXPECT_NEAR(after(time, plain_hull(), {}, {.force = {2, 0, 0}}).velocity.x(),
                    terminal * std::tanh(2 * time / ((16.4 + 6.98) * terminal)), 1e-6);
    }
}

TEST(Hull, CoastsTheLogarithmOfItsLossOfSpeed) {
    const Motion motion = after(18.39, plain_hull(), {.velocity = {0.45, 0, 0}});
    EXPECT_NEAR(motion.velocity.x(), 0.09, 1e-4);
    EXPECT_NEAR(motion.position.x(), (16.4 + 6.98) / 11.3 * std::log(5), 1e-3);
}

TEST(Hull, SinksAtTheRateWhereDragMeetsItsWetWeight) {
    EXPECT_NEAR(after(100, Hull{}, {}).velocity.z(), (4 - std::sqrt(4 * 4 + 4 * 86 * 0.5)) / (2 * 86), 1e-6);
}

TEST(Hull, RocksWithThePeriodOfAPendulum) {
    Hull hull = frictionless_hull();
    hull.centre_of_buoyancy = {0, 0, 0.003};
    const double period = 2 * pi * std::sqrt((0.068 + 0.40) / (16.4 * 9.81 * 0.003));
    const Motion heeled{.attitude = Eigen::Quaterniond{Eigen::AngleAxisd{0.02, Vector3d::UnitX()}}};
    EXPECT_NEAR(2 * after(period / 4, hull, heeled).attitude.x(), 0, 1e-4);
    EXPECT_NEAR(2 * after(period / 2, hull, heeled).attitude.x(), -0.02, 1e-5);
}

TEST(Hull, KeepsItsEnergyAndImpulseWithoutDrag) {
    const Hull hull = frictionless_hull();
    const Motion end = after(20, hull, tumbling());
    const Vector3d mass = hull.added_mass.array() + hull.mass;
    EXPECT_NEAR(kinetic_energy(hull, end) / kinetic_energy(hull, tumbling()), 1, 1e-3);
    EXPECT_LT((end.attitude * mass.cwiseProduct(end.velocity) - mass.cwiseProduct(tumbling().velocity)).norm(), 0.02);
    EXPECT_GT((end.velocity - tumbling().velocity).norm(), 0.1);
}

TEST(Hull, TurnsBroadsideByTheMunkMoment) {
    const Motion motion = after(dt, frictionless_hull(), {.velocity = {0.4, 0, -0.1}});
    EXPECT_NEAR(motion.rates.y() / dt, (32.41 - 6.98) * 0.4 * -0.1 / (0.278 + 1.19), 1e-4);
}

TEST(Hull, LosesEnergyExponentiallyToLinearDrag) {
    Hull hull = frictionless_hull();
    hull.linear_drag = 0.1 * (hull.added_mass.array() + hull.mass);
    hull.linear_damping = 0.1 * (hull.inertia + hull.added_inertia);
    EXPECT_NEAR(kinetic_energy(hull, after(5, hull, tumbling())) / kinetic_energy(hull, tumbling()), std::exp(-1),
                1e-3);
}

TEST(Hull, NeverGainsEnergyFromDragOrIdleFlippers) {
    Hull hull = plain_hull();
    hull.stern_lift = Hull{}.stern_lift;
    Flipper flipper{{.shoulder = {0.249, 0.1545, 0}, .misalignment = 0.7}};
    Motion motion = tumbling();
    motion.position.z() = -100;
    for (int step = 0; step < 2000; ++step) {
        const double before = kinetic_energy(hull, motion);
        hull.advance(motion, flipper.advance({}, motion, dt), still, dt);
        ASSERT_LT(kinetic_energy(hull, motion), before);
    }
}

TEST(Hull, WhenNeutralRidesTheWaterAndFeelsItsAcceleration) {
    const Water water{{.surge = 0.1, .vertical_share = 0.5, .current = {0.2, 0}}, 3};
    Motion motion{.position = {0, 0, -5}};
    Vector3d carried = motion.position;
    for (double time = 0; time < 10; time += dt) {
        const Water::Flow flow = water.at(time);
        carried += flow.velocity * dt;
        ASSERT_LT((plain_hull().advance(motion, {}, flow, dt) - flow.acceleration - Vector3d{0, 0, 9.81}).norm(), 1e-9);
    }
    EXPECT_LT((motion.position - carried).norm(), 1e-9);
    EXPECT_NEAR(motion.position.x(), 2, 0.6);
}

TEST(Hull, FloatsAtTheSurfaceWhenBuoyant) {
    Hull hull;
    hull.wet_weight = -5;
    Motion motion{.position = {0, 0, -1}};
    for (int step = 0; step < 20'000; ++step) hull.advance(motion, {}, still, dt);
    EXPECT_NEAR(motion.position.z(), -0.059, 0.002);
}

TEST(Water, HasTheStatedStrengthAndItsOwnAcceleration) {
    const Water water{{.surge = 0.1, .vertical_share = 0.5}, 7};
    Vector3d mean_square = Vector3d::Zero();
    for (int step = 0; step < 10'000; ++step) mean_square += water.at(0.3 * step).velocity.cwiseAbs2() / 10'000;
    EXPECT_NEAR(std::sqrt(2 * mean_square.head<2>().sum()), 0.1, 0.003);
    EXPECT_NEAR(std::sqrt(2 * mean_square.z()), 0.05, 0.002);
    EXPECT_LT(((water.at(2.001).velocity - water.at(1.999).velocity) / 0.002 - water.at(2).acceleration).norm(), 1e-6);
}

TEST(Flipper, PushesAlongItselfInProportionToAmplitudeAndFrequencyWithRipple) {
    for (const Stroke stroke : {Stroke{0, 0.35, 2.5}, Stroke{pi / 2, 0.2, 1}, Stroke{-2, 0.5, 2}}) {
        Flipper flipper;
        for (int step = 0; step < 200; ++step) flipper.advance(stroke, {}, dt);
        const Vector3d axis{std::cos(stroke.offset), 0, std::sin(stroke.offset)};
        const double thrust = Flipper::Blade{}.thrust * stroke.amplitude * stroke.frequency;
        Vector3d mean = Vector3d::Zero();
        double peak = 0;
        for (int step = 0; step < 400; ++step) {
            const Vector3d force = flipper.advance(stroke, {}, dt).force;
            mean += force / 400;
            peak = std::max(peak, force.dot(axis));
        }
        EXPECT_LT((mean - thrust * axis).norm(), 1e-6);
        EXPECT_NEAR(peak, 2 * thrust, 1e-3);
    }
}

TEST(Flipper, LiftsAndDragsAsAFlatPlate) {
    const double pressure_force = 0.5 * 1025 * 0.4 * 0.4 * 0.192 * 0.065;
    for (const double angle : {0.2, pi / 4, pi / 2, 2.0}) {
        const Vector3d force = Flipper{{.misalignment = angle}}.advance({}, {.velocity = {0.4, 0, 0}}, dt).force;
        EXPECT_NEAR(force.z(), pressure_force * std::sin(2 * angle), 1e-9);
        EXPECT_NEAR(-force.x(), pressure_force * (1.15 - std::cos(2 * angle)), 1e-9);
    }
}

TEST(Flipper, KeepsToItsMotorsLimitsAndPaddlesAsItTurns) {
    Flipper flipper;
    const Stroke wild{.offset = 3, .amplitude = 2};
    EXPECT_GT(flipper.advance(wild, {}, dt).force.z(), 1);
    for (int step = 1; step < 20; ++step) flipper.advance(wild, {}, dt);
    EXPECT_NEAR(flipper.offset(), 0.4 * pi, 1e-9);
    EXPECT_NEAR(flipper.amplitude(), 0.3, 1e-9);
    for (int step = 0; step < 100; ++step) flipper.advance(wild, {}, dt);
    EXPECT_NEAR(flipper.amplitude(), pi / 6, 1e-9);
}

FlipperCommand cruising_stroke() {
    FlipperCommand command{.phase = {0, pi, 0, 0, pi, 0}};
    command.amplitude.fill(pi / 9);
    command.frequency.fill(2.5);
    return command;
}

double mean_speed(Vehicle::Settings settings) {
    settings.depth = 50;
    settings.wet_weight = settings.asymmetry = 0;
    Vehicle vehicle{settings, 1};
    vehicle.advance_to(30s, cruising_stroke());
    const Vector3d before = vehicle.motion().position;
    vehicle.advance_to(34s, cruising_stroke());
    return (vehicle.motion().position - before).norm() / 4;
}

TEST(Vehicle, CruisesAtThePublishedSpeedAndOnlyByItsFlippers) {
    EXPECT_NEAR(mean_speed({}), 0.45, 0.005);
    EXPECT_NEAR(mean_speed({.mass_scale = 1.3}), 0.45, 0.005);
    EXPECT_NEAR(mean_speed({.drag_scale = 1.3, .thrust_scale = 1.3}), 0.45, 0.005);
    EXPECT_NEAR(mean_speed({.thrust_scale = 0.5}), 0.45 / std::sqrt(2), 0.02);
    EXPECT_LT(mean_speed({.thrust_scale = 0}), 0.01);
}

TEST(VehicleNode, ReportsFromTimeZeroAtItsSensorsRates) {
    Harness node{"sim.vehicle"};
    node.set("depth", 7.0).advance(990ms);
    EXPECT_EQ(node.times("truth").size(), 50);
    EXPECT_EQ(node.times("imu"), node.times("truth"));
    EXPECT_EQ(node.times("depth").size(), 10);
    EXPECT_EQ(node.times("depth").front(), 0s);
    EXPECT_EQ(node.sent<Odometry>("truth").front().pose.pose.position.z, -7);
    EXPECT_NEAR(node.last<Imu>("imu").linear_acceleration.z, 9.81, 0.3);
}

TEST(VehicleNode, SensorsLagTheTruthByTheDelay) {
    Harness node{"sim.vehicle"};
    node.set("noise_scale", 0.0).set("delay_s", 0.06).put("flippers", cruising_stroke()).advance(2s);
    const Odometry then = node.sent<Odometry>("truth").end()[-4];
    EXPECT_EQ(node.last<Depth>("depth").depth, -then.pose.pose.position.z);
    EXPECT_EQ(node.last<Imu>("imu").angular_velocity.y, then.twist.twist.angular.y);
    EXPECT_NE(node.last<Odometry>("truth").twist.twist.angular.y, then.twist.twist.angular.y);
}

TEST(VehicleNode, GaugeHasACentimetreOfNoise) {
    Harness node{"sim.vehicle"};
    node.set("surge_m_s", 0.0).set("wet_weight_n", 0.0).set("asymmetry", 0.0).advance(100s);
    double variance = 0;
    for (const Depth& reading : node.sent<Depth>("depth")) variance += std::pow(reading.depth - 4, 2) / 1001;
    EXPECT_NEAR(std::sqrt(variance), 0.01, 0.001);
}

TEST(VehicleNode, DriftsWithTheCurrentWithoutMovingThroughTheWater) {
    Harness node{"sim.vehicle"};
    node.set("surge_m_s", 0.0).set("current_m_s", 0.2).set("current_heading_rad", pi / 2).advance(10s);
    EXPECT_NEAR(node.last<Odometry>("truth").pose.pose.position.y, 2, 0.05);
    EXPECT_NEAR(node.last<Odometry>("truth").twist.twist.linear.y, 0, 0.01);
}

TEST(VehicleNode, RepeatsItselfForOneSeedOnly) {
    const auto ending = [](std::uint64_t seed) {
        Harness node{"sim.vehicle", seed};
        return cdr::encode(node.put("flippers", cruising_stroke()).advance(1s).last<Imu>("imu"));
    };
    EXPECT_EQ(ending(1), ending(1));
    EXPECT_NE(ending(1), ending(2));
}

TEST(VehicleNode, StopsBeatingThreeSecondsAfterItsLastCommand) {
    Harness node{"sim.vehicle"};
    const double fastest =
        node.put("flippers", cruising_stroke()).advance(3s).last<Odometry>("truth").twist.twist.linear.x;
    EXPECT_GT(fastest, 0.3);
    EXPECT_LT(node.advance(3s).last<Odometry>("truth").twist.twist.linear.x, 0.7 * fastest);
}

TEST(VehicleNode, EndsWithTheMissionAndRefusesANonFiniteCommand) {
    Harness node{"sim.vehicle"};
    EXPECT_FALSE(node.put("progress", Progress{}).advance(1s).finished());
    EXPECT_TRUE(node.put("progress", Progress{.done = true}, 1s).advance(20ms).finished());
    EXPECT_THAT([] { Harness{"sim.vehicle"}.put("flippers", FlipperCommand{.phase = {NAN}}).advance(20ms); },
                ThrowsMessage<std::runtime_error>(HasSubstr("not finite")));
}

}  // namespace
}  // namespace wrasse::sim
