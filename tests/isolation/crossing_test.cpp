/// A node cannot tell that it is isolated, and nor can the run.
#include "isolation/protocol.hpp"
#include "stage.hpp"
#include "support/processes.hpp"

#include <gmock/gmock.h>
#include <wrasse/cdr.hpp>

#include <future>
#include <random>

namespace wrasse::testing {
namespace {

using ::testing::HasSubstr;

Cargo random_cargo(std::mt19937& random) {
    std::vector<std::uint8_t> bytes(random() % 3 == 0 ? 0 : random() % (1U << random() % 19));
    std::ranges::generate(bytes, std::ref(random));
    std::vector<Crate> crates(random() % 3);
    for (Crate& crate : crates) {
        crate = {std::string(random() % 9, 'x'), random() % 2 == 0, std::vector<double>(random() % 3, 1.0 / 3)};
    }
    return {.bytes = bytes, .crates = crates};
}

/// Gives the node the events that `seed` chooses, and writes down all that follows from each.
std::vector<std::string> transcript(const std::optional<Confinement>& confined, std::uint32_t seed) {
    Stage stage{suspect("versatile"), confined, seed};
    Performer& node = *stage.node;
    hosting::Effects& effects = node.effects();
    std::mt19937 random{seed};
    std::vector<hosting::Packet> inputs(2);
    hosting::Packet latest;
    const std::vector<std::function<wrasse_status()>> events{
        [&] { return stage.set("flag", random() % 2 == 0); },
        [&] { return stage.set("whole", std::int64_t{-7} * static_cast<int>(random() % 99)); },
        [&] { return stage.set("real", static_cast<double>(random()) / 7); },
        [&] { return stage.set("text", std::string(random() % 50, 't')); },
        [&] { return stage.set("reals", std::vector<double>(random() % 4, 0.1)); },
        [&] { return node.signal(WRASSE_IDLE, stage.clock); },
        [&] { return node.signal(WRASSE_SAVE, stage.clock); },
        [&] { return node.signal(WRASSE_RESTORE, stage.clock, std::exchange(effects.state, {})); },
        [&] { return stage.offer(WRASSE_TIMER, inputs); },
        [&] {
            inputs[0] = packet_of(random_cargo(random), stage.clock);
            return stage.offer(WRASSE_MESSAGE, inputs);
        }};

    std::vector<std::string> lines;
    const auto spell = [](std::span<const std::byte> bytes) {
        return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    const auto write_down = [&](wrasse_status status) {
        lines.push_back(fmt::format("status {}, pace {}, timer {}, idle {}, state {}, failure '{}'", +status,
                                    +node.pace(), effects.timer.value_or(-1ns).count(), effects.idle_slices,
                                    spell(effects.state), effects.failure));
        for (const auto& [output, packet] : effects.sent) {
            const auto shares = [&sent = packet](const hosting::Packet& in) { return in && in.data() == sent.data(); };
            lines.push_back(fmt::format("output {} at {}: {}, an input {}", output, packet.time().count(),
                                        spell(cdr::encode(cargo_in(packet))), std::ranges::any_of(inputs, shares)));
        }
        lines.push_back(stage.heard());
        effects.sent.clear();
        if (random() % 2 == 0) effects.timer.reset();
    };

    write_down(stage.start());
    for (int step = 0; step < 100; ++step) {
        stage.clock = stage.clock.load() + Time{random()};
        stage.halting = step > 80;
        if (random() % 5 == 0) latest = packet_of(random_cargo(random), stage.clock);
        inputs = {{}, random() % 5 == 0 ? hosting::Packet{} : latest};
        write_down(events[std::min<std::size_t>(random() % 15, events.size() - 1)]());
    }
    write_down(node.signal(WRASSE_STOP, stage.clock));
    return lines;
}

TEST(IsolatedNode, DoesAllThatItDoesInProcessWhateverItsEvents) {
    for (std::uint32_t seed = 0; seed < 10; ++seed) {
        const std::vector<std::string> expected = transcript(std::nullopt, seed);
        ASSERT_GT(expected.size(), 400U);
        ASSERT_EQ(transcript(confinement(), seed), expected) << "seed " << seed;
    }
}

TEST(IsolatedNode, TakesAndGivesMessagesOfAnySizeAlignedAsAllocated) {
    Stage stage{suspect("faulty"), confinement()};
    stage.start();
    for (const std::size_t size : {1, 65'500, 65'536, 1'000'000, 3, 50'000'000}) {
        std::vector<std::uint8_t> bytes(size, 1);
        bytes.back() = 2;
        ASSERT_EQ(stage.feed({.bytes = bytes}), WRASSE_OK);
        const Array<std::uint8_t>& returned = cargo_in(stage.node->effects().sent.back().second).bytes;
        EXPECT_TRUE(std::ranges::equal(returned, bytes));
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(returned.data()) % 64, 0U);
    }
}

TEST(IsolatedNode, SeesTheLiveClockRunAndIsHeardBetweenEvents) {
    Stage stage{suspect("watchman"), confinement()};
    stage.clock = 5s;
    stage.start();
    ASSERT_TRUE(eventually([&] { return stage.measured("now") == 5; }));

    stage.runs_from = std::chrono::steady_clock::now();
    double last = 5;
    EXPECT_TRUE(eventually([&] {
        const double seen = stage.measured("now");
        EXPECT_GE(seen, std::exchange(last, seen));
        EXPECT_LE(seen, to_seconds(stage.now()));
        return seen > 5.3;
    }));
}

TEST(IsolatedNode, MayWaitForTheWorldPastItsDeadlineAndLearnsOfTheHalt) {
    Stage stage{suspect("watchman"), confinement(500ms)};
    stage.start();
    auto produced = std::async([&] { return stage.node->signal(WRASSE_PRODUCE, {}); });
    EXPECT_EQ(produced.wait_for(1500ms), std::future_status::timeout);
    stage.halting = true;
    EXPECT_EQ(produced.get(), WRASSE_OK);
}

TEST(IsolatedNode, IsDestroyedInGoodOrder) {
    Stage stage{suspect("faulty"), confinement()};
    stage.set("when", "destroy");
    stage.start();
    stage.node.reset();
    EXPECT_THAT(stage.heard(), HasSubstr("note destroyed"));
}

TEST(Outcome, IsRefusedOrSoundHoweverItIsDamaged) {
    using namespace isolation;
    const NodeType type = suspect("versatile");
    const auto outputs = hosting::outputs(*type.declared);
    const Cargo cargo{.bytes = {1, 2, 3}, .crates = {Crate{"rope", true, {0.5, 2}}}};
    const std::vector<hosting::Packet> inputs{packet_of(cargo), {}};
    SharedMemory memory{1};
    Packer parcel{memory};
    pack(parcel, {.effects = {{{0, packet_of(cargo)}, {1, inputs[0]}}, 1s, 2, {std::byte{1}}, ""}}, outputs, inputs);
    const std::span<const std::byte> sound = memory.first(parcel.size());

    std::mt19937 random{1};
    int refused = 0;
    constexpr int trials = 10'000;
    for (int trial = 0; trial < trials; ++trial) {
        std::vector<std::byte> bytes(sound.begin(), sound.end() - (trial % 10 == 0 ? random() % sound.size() : 0));
        for (int hit = 0; hit <= trial % 3; ++hit) {
            bytes[random() % bytes.size()] = static_cast<std::byte>(random() % 2 == 0 ? random() : random() % 4);
        }
        try {
            const Outcome outcome = unpack_outcome(Unpacker{bytes}, outputs, inputs);
            ASSERT_LE(outcome.status, WRASSE_FAILED);
            for (const auto& [output, packet] : outcome.effects.sent) {
                ASSERT_TRUE(output < outputs.size() && packet);
                ASSERT_LE(cdr::encode(cargo_in(packet)).size(), sound.size());
            }
        } catch (const std::runtime_error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, trials);
}

}  // namespace
}  // namespace wrasse::testing
