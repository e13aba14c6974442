#include "mounting.hpp"
#include "support/files.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/steering.hpp>

#include <gmock/gmock.h>

namespace wrasse::smoothing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// A camera that looks 10 degrees to the left of the IMU's x, with the IMU's z up.
constexpr std::string_view looking_left = R"(cam0:
  T_cam_imu:
  - [0.173648, -0.984808, 0, 0.1]
  - [0, 0, -1, 0]
  - [0.984808, 0.173648, 0, 0]
  - [0, 0, 0, 1]
  timeshift_cam_imu: -0.08
)";

/// Feeds the node its sensors as time passes.
struct Helm {
    Harness node{"smoothing.heading"};
    testing::TemporaryFolder folder;
    Eigen::Quaterniond attitude = Eigen::Quaterniond::Identity();
    double depth = 4;
    Time time{};

    Helm() { node.set("pitch_gain", 0.5); }  // The paper's.

    Helm& pass(Time duration = 40ms) {
        for (const Time end = time + duration; time < end; time += 40ms) {
            node.put("depth", Depth{depth}, time);
            node.feed("imu", Imu{.orientation = {attitude.x(), attitude.y(), attitude.z(), attitude.w()}}, time);
            node.advance(40ms);
        }
        return *this;
    }
    /// Of an image taken `age` ago.
    Target steer(const Manoeuvre& manoeuvre, Time age = 40ms) {
        pass().node.feed("manoeuvre", manoeuvre, time - age);
        return pass().target();
    }
    void calibrate(std::string_view yaml, const std::vector<double>& imu_rpy = {0, 0, 0}) {
        testing::write_file(folder / "camchain.yaml", yaml);
        node.set("calibration", (folder / "camchain.yaml").string()).set("imu_rpy_deg", imu_rpy).start();
    }
    Target target() const { return node.last<Target>("target"); }
    double v() const { return node.last<Speed>("speed").v; }
};

TEST(Heading, PositiveClassesTurnLeftAndNoseUpByThePapersAngles) {
    Helm helm;
    const Target target = helm.steer({3, 3, 1});
    EXPECT_NEAR(target.heading / degree, 26.75, 1e-9);
    EXPECT_NEAR(target.pitch / degree, -22.75, 1e-9);  // A target's positive pitch is nose down.
    EXPECT_LT(target.depth, 3.8);
    EXPECT_EQ(helm.v(), 1);
}

TEST(Heading, TurnsFromTheAttitudeAtTheImagesTime) {
    Helm helm;
    helm.attitude = rotation_of(0, 0, 170 * degree);
    helm.pass();
    helm.attitude = rotation_of(0, 0, -170 * degree);
    helm.pass();
    helm.attitude = rotation_of(0, 0, 0);
    helm.pass(200ms);
    // The image came a quarter of the way between the first two attitudes.
    EXPECT_NEAR(helm.steer({-3, 0, 1}, 310ms).heading / degree, 175 - 26.75, 1e-6);
}

TEST(Heading, ARolledCamerasLeftIsUpAndTheTargetIsLevel) {
    Helm helm;
    helm.attitude = rotation_of(90 * degree, 0, 0);
    const Target target = helm.steer({3, 0, 1});
    EXPECT_NEAR(target.pitch / degree, -26.75, 1e-9);
    EXPECT_NEAR(target.heading, 0, 1e-9);
    EXPECT_EQ(target.roll, 0);
}

TEST(Heading, LimitsThePitchAndStaysUnderTheSurface) {
    Helm helm;
    helm.node.set("hold_depth", false);
    helm.attitude = rotation_of(0, 15 * degree, 0);
    EXPECT_NEAR(helm.steer({0, -3, 1}).pitch / degree, 20, 1e-9);
    helm.attitude = rotation_of(0, -30 * degree, 0);
    EXPECT_NEAR(helm.steer({0, 3, 1}).pitch / degree, -35, 1e-9);
    EXPECT_FALSE(helm.target().hold_depth);
    helm.depth = 0.5;
    EXPECT_TRUE(helm.steer({0, 3, 1}).hold_depth);
    EXPECT_EQ(helm.target().depth, 0.3);
}

TEST(Heading, TheAimRisesAtOnceAndSinksGradually) {
    Helm helm;
    helm.node.set("max_droop_deg_s", 20.0);
    EXPECT_NEAR(helm.steer({0, -1, 1}).pitch / degree, 22.75 / 3, 1e-9);
    EXPECT_NEAR(helm.steer({0, 3, 1}).pitch / degree, -22.75, 1e-9);
    EXPECT_NEAR(helm.pass(320ms).steer({0, -1, 1}).pitch / degree, -22.75 + 20 * 0.4, 1e-9);
    for (int i = 0; i < 20; ++i) helm.steer({0, -1, 1});
    EXPECT_NEAR(helm.target().pitch / degree, 22.75 / 3, 1e-9);
}

TEST(Heading, ASlowVehicleHoldsDepthEvenIfToldToClimbByPitch) {
    Helm helm;
    helm.node.set("hold_depth", false).put("speed", Speed{0.8});
    EXPECT_TRUE(helm.steer({0, 0, 0.5}).hold_depth);
    EXPECT_EQ(helm.v(), 0.4);
}

TEST(Heading, StopsAndHoldsItsPlaceWhenPredictionsAreStaleThenGoesOn) {
    Helm helm;
    EXPECT_EQ(helm.pass().v(), 0);
    helm.steer({3, -2, 1});
    EXPECT_EQ(helm.pass(480ms).v(), 1);
    helm.depth = 4.2;
    EXPECT_EQ(helm.pass(80ms).v(), 0);
    helm.depth = 5;
    const Target held = helm.pass(1s).target();
    EXPECT_TRUE(held.hold_depth);
    EXPECT_EQ(held.depth, 4.2);
    EXPECT_EQ(held.heading, 0);
    EXPECT_THAT(helm.node.warnings(), ::testing::ElementsAre(HasSubstr("max_age_s")));

    helm.steer({0, 0, 1}, 700ms);
    EXPECT_EQ(helm.v(), 0) << "a prediction that comes late is stale too";
    helm.steer({0, 0, 1});
    EXPECT_EQ(helm.v(), 1);
    EXPECT_EQ(helm.node.stop().last<Speed>("speed").v, 0);
}

TEST(Heading, StopsForAnyInputThatCannotBeUsed) {
    const std::vector<std::function<void(Helm&)>> faults{
        [](Helm& helm) { helm.steer({0, 0, 0}); },
        [](Helm& helm) { helm.steer({0, 0, NAN}); },
        [](Helm& helm) { helm.steer({4, 0, 1}); },
        [](Helm& helm) { helm.steer({0, NAN, 1}); },
        [](Helm& helm) { helm.depth = NAN; },
        [](Helm& helm) { helm.attitude.x() = NAN; },
        [](Helm& helm) { helm.node.put("speed", Speed{NAN}, helm.time); },
        [](Helm& helm) { helm.pass(1s).steer({0, 0, 1}); },  // The speed is stale.
    };
    for (std::size_t i = 0; i < faults.size(); ++i) {
        Helm helm;
        helm.node.put("speed", Speed{1});
        helm.steer({0, 0, 1});
        ASSERT_EQ(helm.v(), 1);
        faults[i](helm);
        EXPECT_EQ(helm.pass(400ms).v(), 0) << "fault " << i;
        EXPECT_TRUE(std::isfinite(helm.target().heading + helm.target().depth)) << "fault " << i;
    }
}

TEST(Heading, UsesKalibrsRotationAndTimeShift) {
    Helm helm;
    helm.calibrate(looking_left);
    helm.pass();
    helm.attitude = rotation_of(0, 0, 1);
    EXPECT_NEAR(helm.pass().steer({0, 0, 1}).heading / degree, 10, 1e-3);
}

TEST(Heading, ARealRigFacesForwardOnlyWithItsImusRotation) {
    WRASSE_NEEDS_DATA();
    const std::string yaml = testing::read_file(testing::data_folder() / "calibration/harbor_imu_camera_calib.yaml");
    Helm helm;
    helm.calibrate(yaml, {180, 0, 90});
    // The third row of T_cam_imu is the camera's axis: 0.0123 along the IMU's x (left), and 0.0119 along its z (down).
    const Target target = helm.pass(80ms).steer({0, 0, 1});
    EXPECT_NEAR(target.heading, 0.0123, 1e-4);
    EXPECT_NEAR(target.pitch, 0.0119, 1e-4);

    EXPECT_THAT([&] { Helm{}.calibrate(yaml); }, ThrowsMessage<std::runtime_error>(HasSubstr("faces left (89 deg")));
    EXPECT_THAT([&] { Helm{}.calibrate(yaml, {0, 0, -90}); }, ThrowsMessage<std::runtime_error>(HasSubstr("top down")));
}

TEST(Heading, NamesTheFaultInACalibration) {
    const auto with = [](std::string_view from, std::string_view to) {
        return std::string{looking_left}.replace(looking_left.find(from), from.size(), to);
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "camchain.yaml: is not a Kalibr file"},
        {"cam0: [", "line"},
        {with("cam0", "cam1"), "no camera 'cam0'; set 'camera' to one of its entries: cam1"},
        {with("T_cam_imu", "T_cn_cnm1"), "has no T_cam_imu"},
        {with("  - [0, 0, 0, 1]\n", ""), "4 rows of 4"},
        {with("-1", "-1,0"), "4 rows of 4"},
        {with("-1", ".nan"), "line 4: '.nan' is not a number"},
        {with("-1", "1"), "not a rotation"},
        {with("-1", "-2"), "not a rotation"},
        {with("-0.08", "12"), "line 7: timeshift_cam_imu"},
        {with("timeshift_cam_imu: -0.08", "T_imu_cam: [[1,0,0,0], [0,1,0,0], [0,0,1,0], [0,0,0,1]]"),
         "not the inverse"},
    };
    for (const auto& faulty : cases) {
        EXPECT_THAT([&] { Helm{}.calibrate(faulty.first); },
                    ThrowsMessage<std::runtime_error>(HasSubstr(faulty.second)));
    }
    EXPECT_THAT([] { Helm{}.calibrate(looking_left, {}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("set 'imu_rpy_deg'")));
    EXPECT_THAT([] { Helm{}.calibrate(looking_left, {0, 90, 0}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("faces down")));
}

}  // namespace
}  // namespace wrasse::smoothing
