#include "control/operator.hpp"
#include "running.hpp"

#include <gmock/gmock.h>
#include <malloc.h>
#include <wrasse/control.hpp>

#include <csignal>
#include <numeric>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::string_view endless_chain = R"(
    "c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.002}},
    "r": {"type": "probe.relay", "in": {"in": {"from": "c.out", "queue": 1e5}}},
    "end": {"type": "probe.relay", "in": {"in": {"from": "r.out", "queue": 1e5}}})";

void await_calls(const wrasse::Run& run, std::size_t seat, std::uint64_t more) {
    const std::uint64_t wanted = run.snapshot().nodes[seat].calls + more;
    while (run.snapshot().nodes[seat].calls < wanted) std::this_thread::sleep_for(std::chrono::milliseconds{1});
}

struct Swapping : ::testing::TestWithParam<Clock>, Rig {
    /// Gives each request in turn, with messages flowing between them, and keeps the replies.
    Outcome operate(const std::vector<Json>& requests, std::string_view nodes = endless_chain) {
        meanwhile = [&](wrasse::Run& running) {
            control::Operator controls{running, plugins};
            for (const Json& request : requests) {
                await_calls(running, 2, 3);
                try {
                    replies.push_back(controls.answer(control::parse_request(request.dump())).at("done"));
                } catch (const std::runtime_error& refusal) {
                    replies.emplace_back(refusal.what());
                }
            }
            await_calls(running, 2, 40);
            running.interrupt();
        };
        return run(nodes, {.clock = GetParam()});
    }

    static Json swap_with(const Json& more) {
        Json request{{"command", "swap"}, {"node", "r"}};
        request.update(more);
        return request;
    }
    static Json set(const char* target, const char* value) {
        return {{"command", "set"}, {"target", target}, {"value", value}};
    }

    /// What was added to the tokens that came through, each amount once, given that none is missing.
    static std::vector<std::int64_t> additions(const Outcome& outcome) {
        std::vector<std::int64_t> added;
        for (std::int64_t token = 0; const std::int64_t value : outcome.values("end")) {
            if (added.empty() || added.back() != value - token) added.push_back(value - token);
            ++token;
        }
        return added;
    }

    std::vector<std::string> replies;
};
INSTANTIATE_TEST_SUITE_P(Clocks, Swapping, ::testing::Values(Clock::stepped, Clock::live),
                         [](const auto& each) { return name(each.param); });

TEST_P(Swapping, LosesNoMessageEvenBetweenTypesWithOtherPorts) {
    const Outcome outcome = operate({set("r.add", "5"), swap_with({{"type", "probe.stranger"}}),
                                     swap_with({{"type", "probe.relay"}, {"sets", {"add=7"}}})});
    EXPECT_THAT(additions(outcome), ::testing::ElementsAre(0, 5, 1'000'000, 7));
    EXPECT_THAT(replies.at(1), HasSubstr("has no parameter 'add', so the swap leaves it out"));
    EXPECT_EQ(outcome.values("end").size(), outcome.nodes.at("c").outputs[0].sent);
}

TEST_P(Swapping, HandsOverStateUnlessToldNotTo) {
    const Outcome carried = operate({swap_with(Json::object())});
    EXPECT_EQ(carried.nodes.at("r").metrics.at("seen"), carried.values("end").size());
    const Outcome fresh = operate({swap_with({{"fresh", true}})});
    EXPECT_LT(fresh.nodes.at("r").metrics.at("seen"), fresh.values("end").size());
}

TEST_P(Swapping, LeavesTheOldNodeRunningIfTheChangeIsRefused) {
    const Outcome outcome =
        operate({swap_with({{"sets", {"fails_to_start=true", "add=1"}}}), swap_with({{"type", "probe.options"}}),
                 swap_with({{"type", "probe.rely"}}), swap_with({{"type", "probe.observer"}}), set("r.add", "13"),
                 set("r.add", "-1"), set("r.copies", "2"), set("x.add", "1")});
    EXPECT_THAT(replies, ::testing::ElementsAre(
                             HasSubstr("the new node failed to start: no such model"), HasSubstr("has no output 'out'"),
                             HasSubstr("did you mean 'probe.relay'?"), HasSubstr("differ in their role"),
                             HasSubstr("r.add is not changed: that is unlucky"), HasSubstr("r.add must be"),
                             HasSubstr("cannot change while the node runs"), HasSubstr("unknown node 'x'")));
    EXPECT_THAT(additions(outcome), ::testing::ElementsAre(0));
    EXPECT_EQ(outcome.snapshot.status, Snapshot::Status::interrupted);
}

TEST_P(Swapping, ANewSourceCarriesOnWhereTheOldOneWas) {
    const Outcome outcome = operate({swap_with({{"node", "c"}})});
    EXPECT_THAT(replies.at(0), HasSubstr("is now probe.counter"));
    EXPECT_THAT(additions(outcome), ::testing::ElementsAre(0));
}

TEST(ControlRequest, WithAWrongKeyIsRefusedUnlessItStopsTheVehicle) {
    const auto refusal = [](const char* text) -> std::string {
        try {
            control::parse_request(text);
            return "";
        } catch (const WrongGraph& wrong) {
            return wrong.what();
        }
    };
    EXPECT_THAT(refusal(R"({"command": "arm", "after": 60})"), HasSubstr("did you mean 'after_s'?"));
    EXPECT_THAT(refusal(R"({"command": "arm", "after_s": "60"})"), HasSubstr(R"("after_s" must be a number)"));
    EXPECT_THAT(refusal(R"({"command": "set", "target": "a.b"})"), HasSubstr(R"(needs "value")"));
    EXPECT_EQ(refusal(R"({"command": "disarm", "after": 60})"), "");
    EXPECT_EQ(control::parse_request(R"({"command": "arm", "after_s": 60})").after_s, 60);
}

TEST(Swap, DeepensAShallowQueueWhileTheNodeIsAway) {
    Rig rig;
    rig.on_call = [](wrasse::Run& running, const std::string&, const Call& call) {
        if (call.kind == succession_with_state) await_calls(running, 0, 30);
    };
    std::uint64_t dropped_meanwhile = 0;
    rig.meanwhile = [&](wrasse::Run& running) {
        await_calls(running, 1, 1);
        running.replace(1, running.graph().nodes[1], succession_with_state);
        dropped_meanwhile = running.snapshot().nodes[1].dropped();
        running.interrupt();
    };
    rig.run(R"("c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.02}},
               "r": {"type": "probe.relay", "in": {"in": {"from": "c.out", "queue": 20}}})",
            {.clock = Clock::live});
    EXPECT_EQ(dropped_meanwhile, 0);
}

TEST(Swap, AThousandOfThemLeakNothing) {
    Rig rig;
    rig.keeps_calls = false;
    const auto holdings = [] {
        const auto count = [](const char* folder) { return std::distance(fs::directory_iterator{folder}, {}); };
        const std::string maps = read_file("/proc/self/maps");
        return std::array<std::int64_t, 3>{count("/proc/self/fd"), std::ranges::count(maps, '\n'),
                                           static_cast<std::int64_t>(mallinfo2().uordblks)};
    };
    std::vector<std::array<std::int64_t, 3>> held;
    rig.meanwhile = [&](wrasse::Run& running) {
        control::Operator controls{running, {}};
        // The first thousand fill the list of events.
        for (int swaps = 1; swaps <= 2000; ++swaps) {
            const char* edition = swaps % 2 == 0 ? "first_edition" : "second_edition";
            controls.answer({.command = control::Request::Command::swap,
                             .node = "r",
                             .type = "probe.edition",
                             .plugin_paths = {probe_folder(edition)}});
            if (swaps % 1000 == 0) held.push_back(holdings());
        }
        running.interrupt();
    };
    const Outcome outcome = rig.run(endless_chain, {.clock = Clock::live});
    EXPECT_EQ(outcome.nodes.at("end").calls, outcome.nodes.at("c").outputs[0].sent);
    EXPECT_EQ(held.at(1)[0], held.at(0)[0]);
    EXPECT_LT(held.at(1)[1], held.at(0)[1] + 100) << "mappings";
    // glibc never reuses the 33 bytes that listed an unloaded library's static object for exit(), if another was loaded
    // meanwhile. The smallest allocation of ours would add 32 more.
    EXPECT_LT(held.at(1)[2], held.at(0)[2] + 1000 * (33 + 16)) << "bytes";
    EXPECT_EQ(std::distance(fs::directory_iterator{outcome.folder}, {}), 2);
}

struct Ctl : ::testing::Test, Running {};

TEST_F(Ctl, ShowsChangesAndStopsARunThatReplaysExactly) {
    launch(endless_chain, {"--record"});
    EXPECT_THAT(ctl({"status"}).out, AllOf(HasSubstr("running"), HasSubstr("probe.relay"), HasSubstr("Recorded")));
    EXPECT_EQ(ctl({"set", "r.add=4"}).out, "r.add is now 4\n");
    EXPECT_EQ(ctl({"set", "r.add", "13"}).status, 2);
    await_more_calls("end");
    EXPECT_EQ(ctl({"swap", "r=probe.stranger"}).status, 0);
    await_more_calls("end");
    EXPECT_EQ(ctl({"swap", "end", "--set", "add=2"}).status, 0);
    await_more_calls("end");
    EXPECT_EQ(ctl({"stop"}).status, 0);
    EXPECT_THAT(read_file(home / "out/run.json"),
                AllOf(HasSubstr("interrupted"), HasSubstr("swapped for probe.stranger")));
    EXPECT_EQ(program->wait().status, 0);
    EXPECT_THAT(call({"replay", "out"}).out, HasSubstr("identical"));
    EXPECT_THAT(ctl({"status"}).err, HasSubstr("no graph of yours is running in out"));
}

TEST_F(Ctl, RunsAPluginThatWasCopiedOverTheLoadedOneAndReplaysBoth) {
    write_file(home / "mine/edition.so", read_file(probe_folder("first_edition") / "first_edition.so"));
    launch(R"("c": {"type": "probe.counter", "params": {"count": 1e9, "period": 0.002}},
              "e": {"type": "probe.edition", "in": {"in": "c.out"}})",
           {"--record", "--plugin-path", "mine"});
    write_file(home / "mine/edition.so", read_file(probe_folder("second_edition") / "second_edition.so"));
    await_more_calls("e");
    EXPECT_EQ(ctl({"swap", "e"}).err, "");
    await_more_calls("e");
    ctl({"stop"});
    EXPECT_THAT(program->wait().out, HasSubstr("edition 2"));
    EXPECT_THAT(call({"replay", "out", "--plugin-path", "mine"}).out, HasSubstr("identical"));
}

TEST_F(Ctl, ANewNodeThatHangsInItsStartHoldsUpNeitherTheOldOneNorTheEnd) {
    launch(endless_chain);
    const Program swapping{wrasse_command({"ctl", "--run", "out", "swap", "r", "--set", "hangs_in_start=true"}),
                           home.path()};
    program->await("hanging");
    await_more_calls("end");
    EXPECT_EQ(ctl({"stop"}).status, 0);
    EXPECT_EQ(program->wait().status, 0);
}

TEST_F(Ctl, HasASocketForItsOwnerAloneWhichSurvivesRudeCallers) {
    launch(endless_chain);
    int sockets = 0;
    for (const fs::path& file : fs::directory_iterator{fmt::format("/tmp/wrasse-{}", geteuid())}) {
        if (!file.filename().string().starts_with(fmt::format("{}-", program->pid()))) continue;
        ++sockets;
        EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        EXPECT_EQ(fs::status(file.parent_path()).permissions(), fs::perms::owner_all);
    }
    EXPECT_EQ(sockets, 1);

    const control::Link rude = control::connect(home / "out");
    for (const std::string& request :
         {std::string{"{"}, std::string{"[]"}, std::string(100'000, '['), std::string{R"({"command": 3})"},
          std::string{R"({"command": "watch", "outputs": ["c"]})"}}) {
        rude.connection.send(request);
        EXPECT_THAT(rude.connection.receive().value_or(""), HasSubstr("\"error\""));
    }
    const control::Link deaf = control::connect(home / "out");
    deaf.connection.send(R"({"command": "watch", "outputs": ["c.out", "r.out"]})");
    await_more_calls("end", 700);
    EXPECT_EQ(ctl({"stop"}).status, 0);
    EXPECT_EQ(program->wait().status, 0);
}

}  // namespace
}  // namespace wrasse::testing
