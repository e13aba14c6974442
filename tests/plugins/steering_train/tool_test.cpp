#include "footage.hpp"
#include "model/model.hpp"

#include <nlohmann/json.hpp>

#include <csignal>
#include <fstream>

namespace wrasse::steering {
namespace {

using Words = std::vector<std::string>;

double metric(const fs::path& run, const std::string& name) {
    return nlohmann::json::parse(read_file(run / "metrics.json")).at(name);
}

struct TrainTool : ::testing::Test {
    TrainTool() {
        std::string csv = "file,yaw,pitch\n";
        for (int i = 0; i < 140; ++i) {
            write_bar(folder / fmt::format("bars/{}.pgm", i), i % 7 - 3);
            csv += fmt::format("bars/{}.pgm,{},{}\n", i, i % 7 - 3, std::abs(i % 7 - 3));
        }
        write_file(folder / "labels.csv", csv);
    }

    static Words command(const std::string& out, Words more) {
        more.insert(more.begin(), {"train", "labels.csv", "--out", out, "--width", "4", "--size", "32x32", "--batch",
                                   "32", "--learning-rate", "0.01", "--one-cycle"});
        return testing::wrasse_command(std::move(more));
    }
    testing::Exit train(const std::string& out, Words more) const {
        return testing::Program{command(out, std::move(more)), folder.path()}.wait();
    }
    static void expect_refusal(const testing::Exit& exit, const std::string& cause) {
        EXPECT_EQ(exit.status, 2);
        EXPECT_THAT(exit.err, HasSubstr(cause));
    }

    testing::TemporaryFolder folder;
};

TEST_F(TrainTool, LearnsAndReportsAndItsModelCanBeTakenFurther) {
    const auto first = train("first", {"--steps", "200", "--dropout", "0.01", "--note", "<b>by Ana & Bo"});
    ASSERT_EQ(first.status, 0) << first.err;
    EXPECT_GT(metric(folder / "first", "yaw.accuracy"), 0.9);
    EXPECT_GT(metric(folder / "first", "pitch.accuracy"), 0.9);
    EXPECT_EQ(load_model(folder / "first/model.safetensors").notes.at("note"), "<b>by Ana & Bo");
    EXPECT_THAT(read_file(folder / "first/report.html"),
                AllOf(HasSubstr("&lt;b>by Ana &amp; Bo"), HasSubstr("Confusion"), HasSubstr("Calibration"),
                      ::testing::Not(::testing::ContainsRegex("src=|href=|[^a-z]nan"))));

    const auto second = testing::run_wrasse(
        {"train", "labels.csv", "--out", "second", "--from", "first/model.safetensors", "--steps", "2", "--half"},
        folder.path());
    ASSERT_EQ(second.status, 0) << second.err;
    EXPECT_GT(metric(folder / "second", "yaw.accuracy"), 0.9);
}

TEST_F(TrainTool, GivesTheSameModelAfterAKillAndOnAnyNumberOfThreads) {
    ASSERT_EQ(train("whole", {"--steps", "60", "--threads", "1"}).status, 0);

    testing::Program killed{command("cut", {"--steps", "60", "--threads", "3", "--checkpoint-every", "0"}),
                            folder.path()};
    killed.await("step 6,");
    kill(killed.pid(), SIGKILL);
    ASSERT_EQ(killed.wait().status, 128 + SIGKILL);

    const auto resumed = train("cut", {"--steps", "60", "--threads", "2", "--resume"});
    ASSERT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_THAT(resumed.err, ::testing::ContainsRegex("from step [1-9]"));
    EXPECT_TRUE(read_file(folder / "cut/model.safetensors") == read_file(folder / "whole/model.safetensors"));
}

TEST_F(TrainTool, KeepsItsWorkWhenInterruptedAndGuardsItsFolder) {
    testing::Program running{command("run", {"--minutes", "10"}), folder.path()};
    running.await("Training a ResNet-18");
    expect_refusal(train("run", {"--resume"}), "another run is training");
    kill(running.pid(), SIGINT);
    EXPECT_THAT(running.wait().err, HasSubstr("add --resume"));

    expect_refusal(train("run", {}), "run is not empty");
    expect_refusal(train("run", {"--resume", "--seed", "3"}), "--seed: 0 then, 3 now");
    EXPECT_EQ(train("run", {"--resume", "--minutes", "0.01"}).status, 0);
    EXPECT_GE(metric(folder / "run", "training.seconds"), 0.6);
}

TEST_F(TrainTool, NamesEachRowWhoseFrameCannotBeRead) {
    fs::remove(folder / "bars/3.pgm");
    expect_refusal(train("run", {}), "labels.csv:5: there is no file");
    write_file(folder / "bars/3.pgm", "not an image");
    write_file(folder / "bars/8.pgm", "");
    const auto exit = train("run", {});
    expect_refusal(exit, "labels.csv:5: ");
    EXPECT_THAT(exit.err, HasSubstr("labels.csv:10: "));
}

TEST_F(TrainTool, DoesNotHoldItsFramesInMemory) {
    write_file(folder / "one.csv", "file,yaw,pitch\nbars/0.pgm,0,0\n");
    const auto peak_megabytes = [&](const std::string& name) {
        const auto exit = testing::run_wrasse({"train", name + ".csv", "--out", name, "--width", "4", "--size",
                                               "1024x1024", "--batch", "2", "--steps", "1", "--hold-out", "0"},
                                              folder.path());
        EXPECT_EQ(exit.status, 0) << exit.err;
        return exit.peak_kilobytes / 1000;
    };
    EXPECT_LT(peak_megabytes("labels"), peak_megabytes("one") + 100) << "the decoded frames are 440 MB";
}

TEST(RealSteering, ClearlyBeatsTheCommonestClassOnTheLastFifth) {
    WRASSE_NEEDS_DATA();
    const fs::path driving = fs::absolute(testing::data_folder() / "driving");
    std::ifstream steering{driving / "steering.csv"};
    std::string csv = "file,yaw,pitch\n", row;
    for (std::getline(steering, row); std::getline(steering, row);) {
        const std::size_t comma = row.find(',');
        const double rightwards = std::stod(row.substr(comma + 1));
        csv += fmt::format("\"{}\",{},0\n", (driving / row.substr(0, comma)).string(), std::lround(-3 * rightwards));
    }
    const testing::TemporaryFolder folder;
    write_file(folder / "labels.csv", csv);

    const auto exit =
        testing::run_wrasse({"train", "labels.csv", "--out", "run", "--hold-out", "0.2", "--width", "16", "--size",
                             "80x60", "--batch", "32", "--steps", "300", "--learning-rate", "0.003", "--one-cycle"},
                            folder.path());
    ASSERT_EQ(exit.status, 0) << exit.err;
    const fs::path run = folder / "run";
    EXPECT_EQ(metric(run, "validation.frames"), 200);
    EXPECT_GT(metric(run, "yaw.accuracy"), metric(run, "yaw.constant_accuracy") + 0.12);
    EXPECT_GT(metric(run, "yaw.within_one"), metric(run, "yaw.constant_within_one") + 0.12);
}

}  // namespace
}  // namespace wrasse::steering
