/// What stands between a graph and a vehicle: supervision, arming, the preflight check and the watchdog.
#include "running.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <wrasse/control.hpp>

namespace wrasse::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::string_view guarded_vehicle = R"(
    "c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.01}},
    "s": {"type": "probe.supervisor", "in": {"in": {"from": "c.out", "queue": 1e4}}},
    "a": {"type": "probe.actuator", "params": {"file": "moves"}, "in": {"in": {"from": "s.out", "queue": 1e4}}})";

TEST(Supervision, RefusesEveryWayRoundTheSupervisor) {
    const Rig rig;
    EXPECT_EQ(rig.faults(guarded_vehicle), "");
    EXPECT_THAT(rig.faults(guarded_vehicle, {.swaps = {"s=probe.relay"}}),
                HasSubstr("could be commanded around a supervisor"));

    // The supervisor guards tokens. The pilot turns them into speeds, as an autopilot turns targets into strokes.
    const auto faults_with = [&](std::string_view token, std::string_view speed) {
        return rig.faults(fmt::format(R"("c": {{"type": "probe.counter"}},
            "s": {{"type": "probe.supervisor", "in": {{"in": "c.out"}}}},
            "mission": {{"type": "probe.relay", "in": {{"in": "s.out"}}}},
            "stray": {{"type": "probe.stranger", "in": {{"in": "c.out"}}}},
            "reflex": {{"type": "probe.stranger", "in": {{"in": "a.out"}}}},
            "pilot": {{"type": "probe.stranger", "in": {{"in": "{}", "speed": "{}"}}}},
            "a": {{"type": "probe.driver", "in": {{"speed": {{"from": "pilot.other", "feedback": true}}}}}})",
                                      token, speed));
    };
    EXPECT_EQ(faults_with("s.out", "a.other"), "");
    EXPECT_THAT(faults_with("c.out", "a.other"), HasSubstr("without passing one"));
    EXPECT_THAT(faults_with("a.out", "a.other"), HasSubstr("pilot.other reaches a.speed"));
    EXPECT_THAT(faults_with("mission.out", "a.other"), HasSubstr("mission.out reaches pilot.in"));
    EXPECT_THAT(faults_with("s.out", "stray.other"), HasSubstr("without passing one"));
    EXPECT_THAT(faults_with("s.out", "reflex.other"), HasSubstr("reflex.other reaches pilot.speed"));
}

struct Field : ::testing::Test, Running {};

TEST_F(Field, AVehicleIsRecordedArmedOnRequestAndKeepsItsSupervisor) {
    launch(guarded_vehicle);
    await_more_calls("s");
    EXPECT_EQ(await([](const auto&) { return true; })["nodes"]["a"]["calls"], 0);
    EXPECT_EQ(ctl({"arm", "--after", "2s", "--at-depth", "1.5"}).out,
              "armed; it will move after 2 s once it is 1.5 m deep\n");
    await_more_calls("a");
    EXPECT_THAT(ctl({"swap", "s=probe.relay"}).err, HasSubstr("supervisor, which cannot be swapped"));
    EXPECT_THAT(ctl({"swap", "a"}).err, HasSubstr("actuator, which cannot be swapped"));
    EXPECT_EQ(ctl({"disarm"}).out, "disarmed\n");
    const auto status = await([](const auto&) { return true; });
    EXPECT_EQ(status["nodes"]["s"]["params"]["armed"], false);
    EXPECT_EQ(status["nodes"]["s"]["params"]["arm_after_s"], 2);
    EXPECT_TRUE(status.contains("recording"));
}

TEST_F(Field, APreflightCheckMovesNothingAndNamesWhatIsMissing) {
    write_file(home / "g.json", graph_of(guarded_vehicle));
    const Exit good = call({"run", "g.json", "--preflight", "--for", "1s", "--out", "out"});
    EXPECT_THAT(good.out, AllOf(HasSubstr("ok    c.out: "), HasSubstr(" disk: "), HasSubstr("ok    pace")));
    EXPECT_EQ(read_file(home / "out/moves"), "0");

    const Exit blind = call({"run", "g.json", "--preflight", "--for", "0.2s", "--set", "c.loss=1"});
    EXPECT_EQ(blind.status, 1);
    EXPECT_THAT(blind.out, AllOf(HasSubstr("FAIL  c.out: nothing came"), HasSubstr("Not ready")));
    EXPECT_THAT(call({"run", "g.json", "--preflight", "--set", "a.fails_to_start=true"}).out,
                HasSubstr("FAIL  a: no such model"));
    EXPECT_TRUE(std::filesystem::is_empty(home / "runs"));
}

TEST_F(Field, ATerminalThatTakesNothingHoldsUpNoNode) {
    const std::string terminal = home / "terminal";
    ASSERT_EQ(mkfifo(terminal.c_str(), S_IRWXU), 0);
    const control::Connection never_read{open(terminal.c_str(), O_RDWR | O_NONBLOCK)};
    while (write(never_read.descriptor(), "full", 4) > 0) continue;
    write_file(home / "g.json", graph_of(R"("c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.002}},
        "r": {"type": "probe.relay", "on_error": "skip", "params": {"fail_every": 2}, "in": {"in": "c.out"}})"));
    std::vector<std::string> words = with_probes({"run", "g.json", "--clock", "live", "--out", "out"});
    words.insert(words.begin(), {"sh", "-c", R"(exec "$@" 2>terminal)", "sh"});
    program.emplace(words, home.path());
    const auto status = await([](const auto& now) { return now["nodes"]["r"]["skipped"] > 10; });
    EXPECT_EQ(status["status"], "running");
}

TEST_F(Field, SystemdHearsFromARunWhileItsSupervisorIsCalled) {
    const control::Connection systemd{socket(AF_UNIX, SOCK_DGRAM, 0)};
    sockaddr_un address{AF_UNIX, {}};
    (home / "notify").string().copy(address.sun_path, sizeof address.sun_path - 1);
    ASSERT_EQ(bind(systemd.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    const auto reports = [&](const std::string& count) {
        std::vector<std::string> words = with_probes({"run", "g.json", "--clock", "live", "--for", "2s", "--set",
                                                      "c.count=" + count, "--set", "c.trouble=waits"});
        words.insert(words.begin(), {"env", fmt::format("NOTIFY_SOCKET={}", address.sun_path)});
        Program{words, home.path()}.wait();
        std::array<char, 64> text{};
        int heard = 0;
        while (recv(systemd.descriptor(), text.data(), text.size() - 1, MSG_DONTWAIT) > 0) {
            heard += static_cast<int>(std::string_view{text.data()} == "READY=1\nWATCHDOG=1");
        }
        return heard;
    };
    write_file(home / "g.json", graph_of(guarded_vehicle));
    EXPECT_GT(reports("1e9"), reports("0") + 1);
}

}  // namespace
}  // namespace wrasse::testing
