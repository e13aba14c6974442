/// survey-sim on the live clock, while everything that can go wrong does: no hang, no corrupt file, no orphan.
#include "support/processes.hpp"
#include "support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>
#include <wrasse/control.hpp>
#include <wrasse/mcap.hpp>

#include <csignal>
#include <random>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using ::testing::HasSubstr;

const std::string suspects = build_folder() / "tests/suspects";

/// Unlike an assertion, it ends the test from any depth.
template <class Condition>
void await(const std::string& what, const Condition& condition) {
    if (!eventually(condition)) throw std::runtime_error{"a hang: waited a minute until " + what};
}

Exit finish(Program& program) {
    await("the program ended", [&] { return is_dead(program.pid()); });
    return program.wait();
}

Exit run_to_end(std::vector<std::string> arguments) {
    Program program{wrasse_command(std::move(arguments))};
    return finish(program);
}

/// survey-sim with smaller and more frequent frames, its perception isolated, and a node under each error policy on the
/// way of its speed.
fs::path write_graph(const fs::path& folder) {
    for (const char* name : {"parts", "models"}) fs::create_symlink(source_folder() / "graphs" / name, folder / name);
    Json graph =
        Json::parse(read_file(source_folder() / "graphs/survey-sim.json"), nullptr, true, /*ignore_comments=*/true);
    Json& nodes = graph["nodes"];
    for (const char* camera : {"camera", "below"}) nodes[camera]["params"].update({{"width", 64}, {"rate_hz", 10}});
    nodes["explore"].update({{"isolate", true}, {"deadline_s", 1}});

    const Json policies{{"stopper", {{"on_error", "stop"}}},
                        {"skipper", {{"on_error", "skip"}}},
                        {"restarter", {{"on_error", "restart"}}},
                        {"prisoner", {{"isolate", true}, {"memory_mb", 64}}}};
    Json& speed = nodes["steer"]["in"]["speed"];
    Json added;
    for (const auto& [name, policy] : policies.items()) {
        added[name] = {{"type", "suspect.speed"}, {"params", {{"forgives", true}}}, {"in", {{"in", speed}}}};
        added[name].update(policy);
        speed = name + ".out";
    }
    nodes.update(added);
    write_file(folder / "graph.json", graph.dump());
    return folder / "graph.json";
}

/// One recorded run, and the faults that can be injected into it. Each returns once the run has dealt with it.
class Ordeal {
public:
    explicit Ordeal(unsigned seed)
        : random_{seed},
          host_{wrasse_command({"run", write_graph(folder_.path()), "--plugin-path", suspects, "--clock", "live",
                                "--record", "--seed", std::to_string(seed), "--out", run_})} {
        await("the run answered", [&] { return ctl({"status"}).status == 0; });
        await("the recording began", [&] { return status().value("/recording/bytes"_json_pointer, 0) > 0; });
    }

    // ---- Faults that the run outlives

    void crash_a_child() { signal_child(any_of({SIGSEGV, SIGKILL, SIGBUS}), " SIG"); }
    void freeze_a_child() { signal_child(SIGSTOP, "it hung"); }
    void exit_a_child() { commit("prisoner", "exit", "restarts", "exited with status 3"); }
    void exceed_memory() { commit("prisoner", "eat", "restarts", "over its memory_mb of 64"); }
    void throw_and_skip() { commit("skipper", "throw", "skipped", "told to throw"); }
    void throw_and_restart() { commit(any_of({"restarter", "prisoner"}), "throw", "restarts", "told to throw"); }

    void swap_for_a_node_that_fails() {
        const std::string node = any_of({"stopper", "prisoner"});
        const std::string fault = node == "prisoner" ? any_of({"throw", "segfault"}) : "throw";
        const Exit swap =
            ctl({"swap", node, "--set", "forgives=false", "--set", "when=start", "--set", "fault=" + fault});
        EXPECT_NE(swap.status, 0);
        EXPECT_THAT(swap.err, HasSubstr(fault == "throw" ? "told to throw" : "SIGSEGV"));
        EXPECT_EQ(status()["nodes"][node]["params"]["when"], "process");
    }

    void set_badly() {
        const Json before = status()["nodes"]["explore/speed"]["params"];
        const Exit set = ctl({"set", any_of({"speed.gamma=-1", "speed.gamma=nan", "speed.gamma=fast", "speed.gama=3",
                                             "nobody.gamma=3", "below.width=32", "speed", "=="})});
        EXPECT_EQ(set.status, 2) << set.err;
        EXPECT_EQ(status()["nodes"]["explore/speed"]["params"], before);
    }

    void let_a_client_die() { misbehave(); }
    void let_a_client_stall() { stalled_.push_back(misbehave()); }

    /// A limit on the size of files stands in for the disk, since filling one takes privileges.
    void fill_the_disk() {
        rlimit before{};
        ASSERT_EQ(prlimit(host_.pid(), RLIMIT_FSIZE, nullptr, &before), 0);
        const rlimit full{fs::file_size(run_ / "dive.mcap") + random_() % 5000, before.rlim_max};
        ASSERT_EQ(prlimit(host_.pid(), RLIMIT_FSIZE, &full, nullptr), 0);
        host_.await("THE RECORDING HAS STOPPED");
        prlimit(host_.pid(), RLIMIT_FSIZE, &before, nullptr);
        disk_was_full_ = true;
    }

    // ---- Faults that end it

    void kill_the_host() {
        kill(child_of(any_perceiver()), SIGSTOP);
        kill(host_.pid(), SIGKILL);
        EXPECT_EQ(finish(host_).status, 128 + SIGKILL);
        inspect(/*was_killed=*/true);
    }

    void throw_and_stop() {
        ctl({"set", "stopper.fault=throw"});
        const Exit exit = finish(host_);
        EXPECT_EQ(exit.status, 1);
        EXPECT_THAT(exit.err, HasSubstr("stopper: it was told to throw"));
        inspect(/*was_killed=*/false);
    }

    void freeze_a_child_and_interrupt() {
        kill(child_of(any_perceiver()), SIGSTOP);
        kill(host_.pid(), SIGINT);
        const Exit exit = finish(host_);
        EXPECT_LE(exit.status, 1);
        EXPECT_THAT(exit.err, HasSubstr("it hung"));
        inspect(/*was_killed=*/false);
    }

    /// New frames still become speeds, and the flippers still beat.
    void await_progress() {
        const auto progress = [&] {
            const Json nodes = status()["nodes"];
            return std::pair<int, int>{nodes["prisoner"]["out"]["out"]["sent"], nodes["sim/aqua/gait"]["calls"]};
        };
        const auto before = progress();
        await("the graph went on", [&] {
            const auto now = progress();
            return now.first > before.first && now.second > before.second;
        });
    }

private:
    template <class T>
    T any_of(std::initializer_list<T> choices) {
        return std::data(choices)[random_() % choices.size()];
    }
    std::string any_perceiver() {
        return any_of({"explore/words", "explore/topics", "explore/summary", "explore/speed"});
    }

    Exit ctl(std::vector<std::string> words) const {
        words.insert(words.begin(), {"ctl", "--run", run_});
        return run_to_end(words);
    }
    Json status() const {
        std::this_thread::sleep_for(std::chrono::milliseconds{20});  // Polling must not starve the run.
        const control::Link link = control::connect(run_);
        constexpr timeval patience{60, 0};
        setsockopt(link.connection.descriptor(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        link.connection.send(R"({"command": "status"})");
        return Json::parse(link.connection.receive().value());
    }

    pid_t child_of(const std::string& node) const {
        pid_t found = 0;
        await(node + " had a process", [&] {
            for (const pid_t child : children_of(host_.pid())) {
                std::string command;
                std::getline(std::ifstream{process_folder(child) / "cmdline"}, command);
                if (command.ends_with(node + '\0')) found = child;
            }
            return found != 0;
        });
        return found;
    }

    void signal_child(int signal, const std::string& cause) {
        const std::string node = any_perceiver();
        const pid_t child = child_of(node);
        constexpr rlimit no_core{0, 0};
        prlimit(child, RLIMIT_CORE, &no_core, nullptr);
        provoke([&] { kill(child, signal); }, node, "restarts", cause);
        EXPECT_FALSE(fs::exists(process_folder(child)));
    }

    void commit(const std::string& node, const std::string& fault, const char* count, const std::string& cause) {
        provoke([&] { EXPECT_EQ(ctl({"set", fmt::format("{}.fault={}", node, fault)}).status, 0); }, node, count,
                cause);
    }

    /// Waits for one of the node's counts to rise, and expects a new notice with the cause.
    void provoke(const std::function<void()>& inject, const std::string& node, const char* count,
                 const std::string& cause) {
        const Json before = status();
        inject();
        await(fmt::format("'{}' had more {}", node, count),
              [&] { return status()["nodes"][node][count] > before["nodes"][node][count]; });
        const auto mentions = [&](const Json& state) {
            return std::ranges::count_if(state["notices"], [&](const Json& notice) {
                return notice["node"] == node && notice.value("text", "").find(cause) != std::string::npos;
            });
        };
        EXPECT_GT(mentions(status()), mentions(before)) << node << ": " << cause;
    }

    /// A client that stops in the middle of a request, or asks for more than its socket holds and reads nothing.
    control::Connection misbehave() {
        control::Connection connection = control::connect(run_).connection;
        switch (random_() % 3) {
            case 0:
                send(connection.descriptor(), "\x40\0\0\0{\"comm", 10, MSG_NOSIGNAL);
                break;
            case 1:
                connection.send(R"({"command": "watch", "outputs": ["below.image", "camera.image", "vehicle.truth"]})");
                break;
            default:
                for (int request = 0; request < 30; ++request) connection.send(R"({"command": "status"})");
        }
        return connection;
    }

    void inspect(bool was_killed) const {
        // This process adopts the host's orphans, and only a host that was killed may leave any, already dying.
        const std::vector<pid_t> orphans = children_of(getpid());
        EXPECT_EQ(orphans.empty(), !was_killed);
        for (const pid_t orphan : orphans)
            await("an orphan died", [&] { return waitpid(orphan, nullptr, WNOHANG) != 0; });

        for (const fs::path& file : fs::recursive_directory_iterator{run_}) {
            EXPECT_TRUE(file.extension() != ".json" || Json::accept(read_file(file))) << file;
        }
        EXPECT_TRUE(was_killed || fs::exists(run_ / "metrics.json"));
        mcap::Reader recording{run_ / "dive.mcap"};
        while (recording.next()) continue;
        EXPECT_EQ(recording.is_cut_off(), was_killed || disk_was_full_);

        const Exit replay = run_to_end({"replay", run_, "--plugin-path", suspects});
        EXPECT_EQ(replay.status, 0) << replay.err;
        EXPECT_THAT(replay.out, ::testing::ContainsRegex("identical, bit for bit: [1-9]"));
    }

    std::mt19937 random_;
    TemporaryFolder folder_;
    fs::path run_ = folder_ / "run";
    Program host_;
    std::vector<control::Connection> stalled_;
    bool disk_was_full_ = false;
};

using Fault = std::pair<const char*, void (Ordeal::*)()>;

/// Ten dives of ten faults each.
class Faults : public ::testing::TestWithParam<unsigned> {};
INSTANTIATE_TEST_SUITE_P(Dive, Faults, ::testing::Range(0U, 10U));

TEST_P(Faults, LeaveNoHangNoCorruptFileAndNoOrphan) {
    const unsigned dive = GetParam();
    std::vector<Fault> faults{{"crash a child", &Ordeal::crash_a_child},
                              {"freeze a child", &Ordeal::freeze_a_child},
                              {"exit a child", &Ordeal::exit_a_child},
                              {"exceed memory", &Ordeal::exceed_memory},
                              {"throw and skip", &Ordeal::throw_and_skip},
                              {"throw and restart", &Ordeal::throw_and_restart},
                              {"swap for a node that fails", &Ordeal::swap_for_a_node_that_fails},
                              {"set badly", &Ordeal::set_badly},
                              {"let a client die", &Ordeal::let_a_client_die},
                              {"let a client stall", &Ordeal::let_a_client_stall}};
    const std::array<Fault, 3> endings{{{"kill the host", &Ordeal::kill_the_host},
                                        {"throw and stop", &Ordeal::throw_and_stop},
                                        {"freeze a child and interrupt", &Ordeal::freeze_a_child_and_interrupt}}};
    faults.erase(faults.begin() + dive);
    std::ranges::shuffle(faults, std::mt19937{dive});
    if (dive % 4 == 0) faults[5] = {"fill the disk", &Ordeal::fill_the_disk};
    faults.push_back(endings.at(dive % endings.size()));

    ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    Ordeal ordeal{dive};
    for (const auto& [name, inject] : faults) {
        SCOPED_TRACE(name);
        ASSERT_NO_THROW(ordeal.await_progress());
        ASSERT_NO_THROW((ordeal.*inject)());
    }
}

TEST(SurveySim, SendsTheSameBytesWithEveryNodeIsolated) {
    const TemporaryFolder folder;
    const auto messages = [&](const std::string& name, const std::vector<std::string>& isolated) {
        std::vector<std::string> words{"run", "survey-sim", "--for", "4s", "--record", "--out", folder / name};
        for (const std::string& node : isolated) words.insert(words.end(), {"--isolate", node});
        const Exit exit = run_to_end(words);
        EXPECT_EQ(exit.status, 0) << exit.err;
        const Json nodes = Json::parse(read_file(folder / name / "run.json"))["nodes"];
        for (const Json& node : nodes) EXPECT_EQ(node.contains("isolate"), !isolated.empty());

        std::map<std::string, std::vector<std::size_t>> hashes;
        mcap::Reader recording{folder / name / "dive.mcap",
                               [](const mcap::Channel& channel) { return !channel.topic.starts_with("/wrasse/"); }};
        while (const auto message = recording.next()) {
            std::string bytes{reinterpret_cast<const char*>(message->data.data()), message->data.size()};
            if (message->channel->schema.starts_with("std_msgs/Header")) bytes.erase(4, 8);  // Recorded in UTC.
            hashes[message->channel->topic].push_back(std::hash<std::string>{}(bytes));
        }
        return hashes;
    };
    const auto together = messages("together", {});
    ASSERT_GE(together.at("/explore/speed/speed").size(), 20U);
    std::vector<std::string> all;
    const Json record = Json::parse(read_file(folder / "together/run.json"));
    for (const auto& [path, node] : record["nodes"].items()) all.push_back(path);
    EXPECT_EQ(messages("apart", all), together);
    for (const char* file : {"metrics.json", "explore.csv"}) {
        EXPECT_EQ(read_file(folder / "apart" / file), read_file(folder / "together" / file)) << file;
    }
}

}  // namespace
}  // namespace wrasse::testing
