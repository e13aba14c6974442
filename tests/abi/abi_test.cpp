#include "support/program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace wrasse::testing {
namespace {

using ::testing::HasSubstr;

const std::string plugins = build_folder() / "tests/abi/plugins";

struct BinaryPromise : ::testing::Test {
    Exit relay(std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"run", source_folder() / "tests/abi/relay.json", "--plugin-path", plugins,
                                         "--out", folder / "run"});
        return run_wrasse(options);
    }
    nlohmann::json metrics() const { return nlohmann::json::parse(read_file(folder / "run/metrics.json")); }

    TemporaryFolder folder;
};

TEST_F(BinaryPromise, MessagesPassThroughAnotherCompilerADebugBuildAndC) {
    ASSERT_EQ(relay().status, 0);
    EXPECT_EQ(metrics()["foreign.depot>debug>foreign"], 10 * (1 + 2 + 3) + 4 + 5);
    EXPECT_EQ(metrics()["foreign.hops"], 3);
    EXPECT_NE(metrics().contains("foreign.clang"), metrics().contains("debug.clang"));
    EXPECT_GT(metrics()["debug.vector_bytes"], sizeof(std::vector<int>));
}

TEST_F(BinaryPromise, APluginOfVersionOneGetsAllThatItsHostOffered) {
    const Exit exit = relay({"--seed", "7", "--threads", "2"});
    EXPECT_THAT(exit.err, HasSubstr("veteran"));
    EXPECT_EQ(metrics()["veteran.ticks"], 3);
    EXPECT_EQ(metrics()["veteran.slices"], 2 * 4);
    EXPECT_NEAR(metrics()["veteran.now_s"].get<double>(), 3, 1e-6);
    EXPECT_EQ(metrics()["veteran.run_seed"], 7);
    EXPECT_EQ(metrics()["veteran.threads"], 2);
    EXPECT_EQ(metrics()["veteran.placed"], 1);
}

TEST_F(BinaryPromise, AFailureArrivesAsTextFromEachToolchain) {
    for (const std::string node : {"foreign", "debug", "veteran"}) {
        std::filesystem::remove_all(folder / "run");
        const Exit exit = relay({"--set", node + ".refusal=the parcel is too heavy for this courier"});
        EXPECT_EQ(exit.status, node == "veteran" ? 2 : 1);
        EXPECT_THAT(exit.err, HasSubstr("the parcel is too heavy for this courier"));
    }
}

TEST_F(BinaryPromise, EachToolchainsPluginRestartsRestoresAndUnloads) {
    const Exit exit = run_wrasse({"check-plugin", plugins, "--timeout", "120"});
    EXPECT_THAT(exit.out, ::testing::EndsWith("5 nodes, 0 faults, 0 warnings\n"));
}

}  // namespace
}  // namespace wrasse::testing
