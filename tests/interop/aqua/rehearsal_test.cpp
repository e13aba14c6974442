// The shipped graphs, run as a user runs them.
#include "peers.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/sensors.hpp>

#include <gmock/gmock.h>

#include <csignal>

namespace wrasse::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class LiveRun {
public:
    LiveRun(const std::string& graph, const std::vector<std::string>& settings) : program{command(graph, settings)} {}

    LiveRun(const LiveRun&) = delete;
    LiveRun& operator=(const LiveRun&) = delete;
    /// A wait that has timed out says little without the run's own account.
    ~LiveRun() {
        if (std::uncaught_exceptions() == 0 || program.pid() == 0) return;
        kill(program.pid(), SIGINT);
        std::cerr << program.wait().err;
    }

    Exit ctl(std::vector<std::string> words) const {
        words.insert(words.begin(), "ctl");
        words.insert(words.end(), {"--run", folder_ / "run"});
        return run_wrasse(words);
    }

    void arm() const {
        wait_until("arming is accepted", [this] {
            std::this_thread::sleep_for(300ms);
            return ctl({"arm"}).status == 0;
        });
    }

    /// Returns the metrics.
    nlohmann::json interrupt() {
        kill(program.pid(), SIGINT);
        const Exit exit = program.wait();
        EXPECT_EQ(exit.status, 0) << exit.err;
        return nlohmann::json::parse(file("metrics.json"));
    }

    std::string file(const std::string& name) const { return read_file(folder_ / "run" / name); }

private:
    std::vector<std::string> command(const std::string& graph, const std::vector<std::string>& settings) const {
        Master::instance().start();
        std::vector<std::string> words{"run", graph, "--out", folder_ / "run"};
        for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
        return wrasse_command(words);
    }

    TemporaryFolder folder_;

public:
    Program program;
};

/// On a loaded machine any process may stall, and that must not end the dive.
std::vector<std::string> patiently(const std::string& setting) {
    return {setting, "supervisor.on_link=hold", "supervisor.on_long_hold=ignore"};
}

/// Listens to the robot, as a third party.
void await_depth(double least, double most) {
    Harness listener{"aqua.telemetry"};
    wait_until("the depth is from " + std::to_string(least) + " to " + std::to_string(most), [&] {
        const std::vector depths = listener.clear().advance(10ms).sent<Depth>("depth");
        return !depths.empty() && depths.back().depth > least && depths.back().depth < most;
    });
}

TEST(AquaRehearsal, ExploreAquaDivesSwimsItsCourseAndSurfaces) {
    LiveRun robot{"rehearse-aqua", {"down.width=96", "forward.width=16"}};
    LiveRun mission{"explore-aqua", patiently("mission.legs=depth 1.3 m, for 12 s")};
    mission.arm();
    await_depth(1.15, 1.5);
    mission.program.await("the mission is done; the vehicle surfaces");
    await_depth(0, 0.45);

    EXPECT_EQ(mission.interrupt()["mission.legs_done"], 1);
    EXPECT_GT(std::ranges::count(mission.file("explore.csv"), '\n'), 10);
    EXPECT_THAT(mission.file("report.html"), HasSubstr("the mission is done; the vehicle surfaces"));
    EXPECT_GT(robot.interrupt()["score.distance_m"], 1);
}

TEST(AquaRehearsal, SteerAquaNeedsAModelAndOutlivesACrashOfItsNetwork) {
    EXPECT_THAT(run_wrasse({"check", "steer-aqua"}).err, HasSubstr("needs its parameter 'model'"));

    LiveRun robot{"rehearse-aqua", {"down.width=16"}};
    LiveRun mission{"steer-aqua",
                    patiently("cnn.model=" + (source_folder() / "graphs/models/reef-sim.safetensors").string())};
    mission.arm();
    await_depth(0.9, 5);

    // The network's process is the run's only child.
    const std::filesystem::path threads = "/proc/" + std::to_string(mission.program.pid()) + "/task";
    std::string children;
    for (const auto& thread : std::filesystem::directory_iterator{threads})
        children += read_file(thread.path() / "children");
    ASSERT_EQ(std::ranges::count(children, ' '), 1);
    kill(std::stoi(children), SIGKILL);
    await_depth(1.8, 5);

    EXPECT_EQ(robot.ctl({"set", "robot.battery=0.1"}).status, 0);
    mission.program.await("the battery is low, at 10%; the vehicle surfaces");
    mission.interrupt();
    EXPECT_EQ(nlohmann::json::parse(mission.file("run.json"))["nodes"]["steer/cnn"]["restarts"], 1);
    EXPECT_GT(robot.interrupt()["score.distance_m"], 2);
}

TEST(AquaRehearsal, TheEmulatorRefusesToJoinARobot) {
    const RospyRobot robot;
    const Exit exit = LiveRun{"rehearse-aqua", {"down.width=16"}}.program.wait();
    EXPECT_EQ(exit.status, 1);
    EXPECT_THAT(exit.err, HasSubstr("a robot already serves /aqua"));
}

TEST(AquaRehearsal, ASignalStopsTheRobot) {
    const RospyRobot robot{{"--depth", "3"}};
    LiveRun restarted{"explore-aqua", {"camera.uri=ros://aqua/image_rgb8"}};
    wait_until("the robot is brought up", [&] { return robot.driven(); });
    // However much else is said of the supervisor, its warnings reach the report.
    for (int step = 0; step < 21; ++step) restarted.ctl({"set", "supervisor.arm_after_s=1"});
    restarted.interrupt();
    wait_until("the robot is stopped", [&] { return robot.stopped(); });
    EXPECT_THAT(restarted.file("report.html"), ContainsRegex("began under water.*ended under water"));
}

TEST(AquaRehearsal, RecordAquaCommandsNothingAndEndsThoughTheMasterHangs) {
    const RospyRobot robot{{"--depth", "3"}};
    LiveRun recorder{"record-aqua", {"camera.uri=ros://aqua/image_rgb8"}};
    wait_until("frames and readings have come", [&] {
        std::this_thread::sleep_for(300ms);
        const auto status = nlohmann::json::parse(recorder.ctl({"status", "--json"}).out, nullptr, false);
        const auto calls = [&](const std::string& node) {
            return status.is_object() ? status.value(nlohmann::json::json_pointer{"/nodes/" + node + "/calls"}, 0) : 0;
        };
        return calls("video") > 10 && calls("track") > 10;
    });
    kill(Master::instance().pid(), SIGSTOP);
    std::this_thread::sleep_for(500ms);
    EXPECT_GE(recorder.interrupt()["camera.frames"], 5);
    Master::instance().kill();

    EXPECT_THAT(recorder.file("video.mp4"), HasSubstr("avc1"));
    EXPECT_THAT(recorder.file("dive.mcap"), HasSubstr("sensor_msgs/msg/Imu"));
    EXPECT_TRUE(robot.heard("").empty());
}

}  // namespace
}  // namespace wrasse::testing
