/// Whatever a child does, the host learns the cause, goes on, and leaves nothing behind.
#include "host/builds.hpp"
#include "stage.hpp"
#include "support/processes.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <future>

namespace wrasse::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::size_t entries(const fs::path& folder) {
    return std::distance(fs::directory_iterator{folder}, fs::directory_iterator{});
}

/// Feeds the node until it fails.
std::string cause_of_loss(Stage& stage) {
    EXPECT_TRUE(eventually([&] { return stage.feed() == WRASSE_FAILED; }));
    EXPECT_TRUE(stage.node->is_lost());
    std::string cause = stage.node->effects().failure;
    EXPECT_EQ(stage.node->signal(WRASSE_STOP, {}), WRASSE_FAILED);
    EXPECT_EQ(stage.node->effects().failure, cause);
    EXPECT_TRUE(eventually([&] { return !fs::exists(process_folder(stage.pid())); }));
    return cause;
}

TEST(Child, IsLostWithAClearCauseAndItsLastWordsHeard) {
    const std::vector<std::tuple<std::string, Confinement, std::string>> cases{
        {"segfault", confinement(), "its process crashed with SIGSEGV (Segmentation fault)"},
        {"abort", confinement(), "its process crashed with SIGABRT"},
        {"exit", confinement(), "its process exited with status 3"},
        {"sleep", confinement(500ms), "it hung while handling a message: no answer in 0.5 s; if it needs longer"},
        {"chatter", confinement(500ms), "it hung while handling a message"},
        {"freeze", confinement(500ms), "a signal had stopped its process"},
        {"eat", confinement(1min, 200), "of memory, over its memory_mb of 200"},
        {"babble", confinement(), "stray bytes came through the socket"},
        {"close", confinement(), "its process closed its line to the run"}};
    for (const auto& [fault, confined, cause] : cases) {
        Stage stage{suspect("faulty"), confined};
        stage.set("fault", fault);
        ASSERT_EQ(stage.start(), WRASSE_OK);
        EXPECT_THAT(cause_of_loss(stage), HasSubstr(cause));
        EXPECT_THAT(stage.node->effects().sent, IsEmpty());
        EXPECT_THAT(stage.heard(), HasSubstr("about to " + fault));
    }
}

TEST(Child, OutlivesAnExceptionAReservationOfAddressesAndAnAttemptToShrinkWhatItShares) {
    Stage stage{suspect("faulty"), confinement(1min, 200)};
    stage.start();
    stage.set("fault", "throw");
    EXPECT_EQ(stage.feed(), WRASSE_FAILED);
    EXPECT_EQ(stage.node->effects().failure, "it was told to throw");
    EXPECT_FALSE(stage.node->is_lost());
    for (const char* fault : {"reserve", "shrink", ""}) {
        stage.set("fault", fault);
        EXPECT_EQ(stage.feed(), WRASSE_OK) << stage.node->effects().failure;
        std::this_thread::sleep_for(100ms);
    }
}

TEST(Child, ThatEatsMemoryBetweenEventsIsKilledWithoutWaitingForOne) {
    Stage stage{suspect("faulty"), confinement(1min, 200)};
    stage.set("fault", "eat behind");
    stage.start();
    stage.feed();
    EXPECT_TRUE(eventually([&] { return is_dead(stage.pid()); }));
    EXPECT_THAT(cause_of_loss(stage), HasSubstr("over its memory_mb of 200"));
}

TEST(Child, KilledBetweenEventsTakesItsOwnChildrenAlong) {
    Stage stage{suspect("faulty"), confinement()};
    stage.set("fault", "fork");
    stage.start();
    stage.feed();
    const pid_t grandchild = children_of(stage.pid()).at(0);
    kill(stage.pid(), SIGKILL);
    EXPECT_THAT(cause_of_loss(stage), HasSubstr("was killed by SIGKILL"));
    EXPECT_TRUE(eventually([&] { return is_dead(grandchild); }));
}

TEST(Child, ThatScribblesOnSharedMemoryChangesNoMessageAlreadyDelivered) {
    const Cargo cargo{.bytes = std::vector<std::uint8_t>(2000, 9)};
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        Stage stage{suspect("faulty"), confinement(1s, 500), seed};
        stage.start();
        ASSERT_EQ(stage.feed(cargo), WRASSE_OK);
        stage.set("fault", "scribble");
        EXPECT_TRUE(eventually([&] { return stage.feed(cargo) == WRASSE_FAILED; }));
        EXPECT_TRUE(std::ranges::equal(cargo_in(stage.node->effects().sent.at(0).second).bytes, cargo.bytes));
    }
}

TEST(Child, ThatWaitsForTheWorldWithoutAskingWhetherToStopIsHung) {
    Stage stage{suspect("watchman"), confinement(200ms)};
    stage.set("deaf", true);
    stage.start();
    EXPECT_EQ(stage.node->signal(WRASSE_PRODUCE, {}), WRASSE_FAILED);
    EXPECT_THAT(stage.node->effects().failure, HasSubstr("must call stopping()"));
}

TEST(Child, ThatHangsAsItStopsDoesNotHoldUpAHalt) {
    Stage stage{suspect("faulty"), confinement(Time::max())};
    stage.set("fault", "sleep");
    stage.set("when", "stop");
    stage.start();
    stage.halting = true;
    EXPECT_EQ(stage.node->signal(WRASSE_STOP, {}), WRASSE_FAILED);
    EXPECT_THAT(stage.node->effects().failure, HasSubstr("it hung while stopping"));
}

TEST(Child, ThatHangsInItsDestructorIsKilledAndReaped) {
    Stage stage{suspect("faulty"), confinement()};
    stage.set("fault", "sleep");
    stage.set("when", "destroy");
    stage.start();
    stage.node.reset();
    EXPECT_THAT(children_of(getpid()), IsEmpty());
}

TEST(Child, OutlivesTheThreadThatMadeItAndInheritsNothingStray) {
    const TemporaryFolder folder;
    const int stray = open(folder.path().c_str(), O_RDONLY);
    const auto stage = std::async(std::launch::async, [] {
                           sigset_t all;
                           sigfillset(&all);
                           pthread_sigmask(SIG_BLOCK, &all, nullptr);
                           return std::make_unique<Stage>(suspect("faulty"), confinement());
                       }).get();
    close(stray);
    ASSERT_EQ(stage->start(), WRASSE_OK);
    const pid_t pid = stage->pid();
    for (const fs::path& descriptor : fs::directory_iterator{process_folder(pid) / "fd"}) {
        EXPECT_FALSE(fs::equivalent(descriptor, folder.path()));
    }
    EXPECT_EQ(process_status(pid, "SigBlk"), std::string(16, '0'));
    EXPECT_EQ(process_status(pid, "Name"), "wrasse:hand");
    EXPECT_THAT(read_file(process_folder(pid) / "cmdline"), HasSubstr("deck/hand"));
    EXPECT_EQ(stage->measured("threads"), 3);
    EXPECT_NE(getsid(pid), getsid(0));
}

TEST(Child, LeavesTheSignalsThatEndARunToItsHost) {
    Stage stage{suspect("faulty"), confinement()};
    stage.start();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        kill(stage.pid(), signal);
        EXPECT_EQ(stage.feed(), WRASSE_OK);
    }
}

TEST(Children, LeaveNoProcessDescriptorOrThreadBehind) {
    const NodeType type = suspect("faulty");
    const auto live = [&](const char* fault) {
        Stage stage{type, confinement()};
        stage.set("fault", fault);
        stage.start();
        stage.feed();
    };
    live("");  // A sanitiser starts a thread of its own with the first.
    const std::size_t descriptors = entries("/proc/self/fd");
    const std::size_t threads = entries("/proc/self/task");
    for (int round = 0; round < 20; ++round) live(round % 2 == 0 ? "exit" : "");
    EXPECT_THAT([&] { Stage(type, Confinement{"/no/such/wrasse"}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("cannot run /no/such/wrasse: No such file")));
    EXPECT_THAT([&] { Stage(type, Confinement{"/bin/false"}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("exited with status 1")));

    EXPECT_THAT(children_of(getpid()), IsEmpty());
    EXPECT_EQ(entries("/proc/self/fd"), descriptors);
    EXPECT_TRUE(eventually([&] { return entries("/proc/self/task") <= threads; }));
}

TEST(Child, RunsTheBuildThatTheHostLoadedOrNone) {
    const TemporaryFolder folder;
    write_file(folder / "mine.so", read_file(suspects_file()) + folder.path().string());
    const NodeType type = suspect("faulty", folder / "mine.so");
    type.library->detach();
    Stage first{type, confinement()};

    write_file(folder / "mine.so", "half of another build");
    Stage second{type, confinement()};
    for (Stage* stage : {&first, &second}) {
        stage->start();
        EXPECT_EQ(stage->feed(), WRASSE_OK) << stage->node->effects().failure;
    }

    ASSERT_TRUE(fs::remove(kept_build(type.library->sha256())));
    EXPECT_THAT([&] { Stage(type, confinement()); },
                ThrowsMessage<std::runtime_error>(HasSubstr("mine.so has changed since the run loaded it")));
}

}  // namespace
}  // namespace wrasse::testing
