#include "footage.hpp"
#include "train/batches.hpp"
#include "train/scores.hpp"
#include "train/starting_model.hpp"

#include <rapidcheck/gtest.h>
#include <opencv2/core.hpp>

#include <set>

namespace wrasse::steering {
namespace {

std::vector<Sample> dive(const std::string& name, std::uint32_t frames) {
    std::vector<Sample> samples(frames, {{name}});
    for (std::uint32_t frame = 0; frame < frames; ++frame) samples[frame].id.frame = frame;
    return samples;
}

TEST(Samples, ComeInSequenceWhateverOrderTheyWereLabelledIn) {
    const testing::TemporaryFolder folder;
    write_file(folder / "a.csv", "file,frame,yaw,pitch\ni/10.png,,1,0\ni/v.mp4,10,2,0\ni/9.png,,0,0\ni/w.png,,3,0\n");
    write_file(folder / "i/b.csv", "file,frame,yaw,pitch\nv.mp4,9,-1,0\n10.png,,-3,0\n9.png,,,\n");
    std::vector<int> yaws;
    for (const Sample& sample : read_samples(std::array{folder / "a.csv", folder / "i/b.csv"})) {
        yaws.push_back(sample.turn.yaw);
    }
    EXPECT_THAT(yaws, ::testing::ElementsAre(0, -3, 3, -1, 2));
}

TEST(Splits, AFifthOfAThousandFramesIsTheLastFifth) {
    const Split split = hold_out_stretches(dive("a", 1000), 0.2);
    EXPECT_EQ(split.validation.size(), 200);
    EXPECT_EQ(split.validation.front().id.frame, 800);
    EXPECT_EQ(split.training.back().id.frame, 789);
}

RC_GTEST_PROP(Splits, NoFrameIsTrainedOnBesideOneThatIsHeldOut, ()) {
    const std::uint32_t frames = *rc::gen::inRange(100, 3500);
    const double share = *rc::gen::inRange(10, 51) / 100.0;
    const Split split = hold_out_stretches(dive("a", frames), share);
    RC_ASSERT(split.training.size() + split.validation.size() + split.in_gaps == frames);
    RC_ASSERT(std::abs(static_cast<double>(split.validation.size()) - share * frames) <= 2);
    std::set<int> trained;
    for (const Sample& sample : split.training) trained.insert(*sample.id.frame);
    RC_ASSERT(std::ranges::all_of(split.validation, [&](const Sample& sample) {
        const int frame = *sample.id.frame;
        return trained.lower_bound(frame - 10) == trained.upper_bound(frame + 10);
    }));
}

TEST(Splits, AddingADiveLeavesTheOthersAsTheyWere) {
    std::vector<Sample> samples = dive("a", 777);
    for (const Sample& sample : dive("b", 2345)) samples.push_back(sample);
    const auto alone = hold_out_stretches(dive("b", 2345), 0.1).validation;
    const auto together = hold_out_stretches(samples, 0.1).validation;
    EXPECT_TRUE(std::ranges::equal(alone, std::span{together}.subspan(78), {}, &Sample::id, &Sample::id));
}

TEST(Splits, ShortSequencesAreHeldOutWhole) {
    std::vector<Sample> samples;
    for (int clip = 0; clip < 20; ++clip) {
        for (const Sample& sample : dive(std::to_string(clip), 8)) samples.push_back(sample);
    }
    const Split split = hold_out_stretches(samples, 0.1);
    ASSERT_EQ(split.validation.size(), 16);
    EXPECT_EQ(split.validation[0].id.file, split.validation[7].id.file);
    EXPECT_EQ(split.validation[8].id.file, split.validation[15].id.file);
    EXPECT_TRUE(hold_out_stretches(samples, 0).validation.empty());
}

TEST(Splits, AFrameOnBothSidesIsRefused) {
    EXPECT_EQ(hold_out_files(dive("a", 3), dive("b", 2)).validation.size(), 2);
    EXPECT_THROW(hold_out_files(dive("a", 3), dive("a", 1)), BadLabels);
}

TEST(Shuffles, ShowEachFrameOnceAnEpochAndCanBeTakenUpAnywhere) {
    Shuffle shuffle{50, 1};
    std::vector<std::size_t> first, second;
    for (int i = 0; i < 100; ++i) (i < 50 ? first : second).push_back(shuffle.at(i));
    EXPECT_EQ(std::set(first.begin(), first.end()).size(), 50);
    EXPECT_NE(first, second);
    EXPECT_THAT(second, ::testing::UnorderedElementsAreArray(first));
    EXPECT_EQ((Shuffle{50, 1}.at(77)), second[27]);
}

TEST(Augmenting, AMirroredImageHasItsYawNegatedAndItsPitchKept) {
    const Augmenter augmenter{{.brightness = 1, .noise = 0}, {4, 4}, 0};
    std::mt19937_64 random;
    int mirrored = 0;
    for (int i = 0; i < 200; ++i) {
        cv::Mat image = cv::Mat::zeros(4, 4, CV_8UC3);
        image.at<cv::Vec3b>(0, 0) = {10, 20, 30};
        Turn turn{2, 1};
        augmenter.vary(image, turn, random);
        mirrored += turn.yaw == -2;
        EXPECT_EQ(image.at<cv::Vec3b>(0, turn.yaw == 2 ? 0 : 3), cv::Vec3b(10, 20, 30));
        EXPECT_EQ(turn.pitch, 1);
    }
    EXPECT_NEAR(mirrored, 100, 25);
}

TEST(Augmenting, BrightnessAndNoiseFillTheirRanges) {
    const Augmenter augmenter{{.brightness = 2, .noise = 0.04}, {64, 64}, 0};
    std::mt19937_64 random;
    std::vector<double> means, deviations;
    for (int i = 0; i < 200; ++i) {
        cv::Mat image{64, 64, CV_8UC3, cv::Scalar::all(100)};
        Turn turn;
        augmenter.vary(image, turn, random);
        cv::Scalar mean, deviation;
        cv::meanStdDev(image.reshape(1), mean, deviation);
        means.push_back(mean[0]);
        deviations.push_back(deviation[0]);
    }
    EXPECT_NEAR(std::ranges::min(means), 50, 3);
    EXPECT_NEAR(std::ranges::max(means), 200, 10);
    EXPECT_NEAR(std::ranges::min(deviations), 0, 0.5);
    EXPECT_NEAR(std::ranges::max(deviations), 0.04 * 255, 0.5);
}

TEST(FrameStores, KeepEachFrameWithItsLabelAndLeaveNoFile) {
    const testing::TemporaryFolder folder, out;
    std::vector<Sample> samples;
    for (int i = 0; i < 150; ++i) {
        samples.push_back({{folder / fmt::format("{}.pgm", i % 7)}, {i % 7 - 3, 0}});
        write_bar(samples.back().id.file, i % 7 - 3);
    }
    const FrameStore store{samples, {8, 4}, out.path(), [](std::size_t) {}};
    for (std::size_t i = 0; i < samples.size(); ++i) {
        EXPECT_EQ(store.image(i).at<cv::Vec3b>(2, 3 - store.turn(i).yaw), cv::Vec3b::all(120));
    }
    EXPECT_TRUE(fs::is_empty(out.path()));
}

TEST(Schedules, OneCycleRisesToTheRateAndFallsToNothing) {
    const Schedule schedule{.learning_rate = 2, .one_cycle = true};
    EXPECT_DOUBLE_EQ(schedule.rate_at(0), 0.08);
    EXPECT_DOUBLE_EQ(schedule.rate_at(0.15), 2);
    EXPECT_DOUBLE_EQ(schedule.rate_at(1), 0);
    EXPECT_EQ(Schedule{}.rate_at(0.9), 1e-4);
}

TEST(Schedules, TheNearerLimitCounts) {
    const Schedule schedule{.steps = 100, .minutes = 1};
    EXPECT_EQ(schedule.share_done(50, 15), 0.5);
    EXPECT_EQ(schedule.share_done(50, 45), 0.75);
    EXPECT_EQ(schedule.share_done(50, 99), 1);
}

TEST(Scoring, MatchesACaseWorkedOnPaper) {
    HeadScore score;
    for (const int label : {3, 3, 4, 6}) score.add({0, 0, 0, 0.75F, 0.125F, 0, 0.125F}, label);
    score.add({0.5F, 0.25F, 0.25F}, 0);
    EXPECT_EQ(score.count(6, 3), 1);
    EXPECT_DOUBLE_EQ(score.accuracy(), 0.6);
    EXPECT_DOUBLE_EQ(score.accuracy(1), 0.8);
    EXPECT_DOUBLE_EQ(score.constant_accuracy(), 0.4);
    EXPECT_DOUBLE_EQ(score.constant_accuracy(1), 0.6);
    EXPECT_NEAR(score.cross_entropy(), -std::log(0.75 * 0.75 / 128) / 5, 1e-6);
    EXPECT_DOUBLE_EQ(score.calibration_error(), 0.8 * 0.25 + 0.2 * 0.5);
}

struct StartingWeights : ::testing::Test {
    /// As timm stores a ResNet-18.
    Tensors backbone() const {
        Tensors tensors = model.tensors;
        std::erase_if(tensors, [](const auto& entry) {
            return entry.first.starts_with("yaw") || entry.first.starts_with("pitch") || entry.first.ends_with("logit");
        });
        tensors["fc.bias"] = {{1}, {0}};
        return tensors;
    }
    Model from(const Tensors& tensors) const {
        write_safetensors(file, {tensors});
        return starting_model({.from = file}, 2);
    }

    testing::TemporaryFolder folder;
    fs::path file = folder / "start.safetensors";
    Model model = starting_model({.width = 4, .size = cv::Size{40, 32}, .dropout = 0.3}, 1);
};

TEST_F(StartingWeights, OurOwnModelIsTakenWhole) {
    save_model(file, model);
    const Model started = starting_model({.from = file}, 2);
    EXPECT_EQ(started.architecture, model.architecture);
    EXPECT_TRUE(started.tensors == model.tensors);
    EXPECT_THAT([&] { starting_model({.from = file, .width = 8}, 2); },
                ThrowsMessage<WrongCall>(HasSubstr("width of 4")));
}

TEST_F(StartingWeights, AResNet18IsGivenNewHeadsAndRates) {
    const Model started = from(backbone());
    EXPECT_EQ(started.architecture, (Architecture{4, 224, 224}));
    EXPECT_EQ(started.values("layer4.1.bn2.weight"), model.values("layer4.1.bn2.weight"));
    EXPECT_FLOAT_EQ(started.values("conv1.dropout_logit")[0], std::log(0.1F / 0.9F));
}

TEST_F(StartingWeights, LargeWeightsAreScaledDownWithTheirStatistics) {
    Tensors large = backbone();
    std::ranges::fill(large["layer4.1.conv2.weight"].values, 10.0F / 12);  // Ten times sqrt(2 / (32 x 3 x 3))
    std::ranges::fill(large["layer4.1.bn2.running_mean"].values, 30.0F);
    std::ranges::fill(large["layer4.1.bn2.running_var"].values, 400.0F);
    const Model started = from(large);
    EXPECT_FLOAT_EQ(started.values("layer4.1.conv2.weight")[0], 1.0F / 12);
    EXPECT_FLOAT_EQ(started.values("layer4.1.bn2.running_mean")[0], 3);
    EXPECT_FLOAT_EQ(started.values("layer4.1.bn2.running_var")[0] + batch_norm_epsilon, 4);
}

TEST_F(StartingWeights, AnotherNetworkIsRefused) {
    Tensors other = backbone();
    other["layer1.2.conv1.weight"] = other["layer1.1.conv1.weight"];
    EXPECT_THAT([&] { from(other); }, ThrowsMessage<WrongCall>(HasSubstr("further tensor 'layer1.2.conv1.weight'")));
    other["layer1.0.conv1.weight"] = other["conv1.weight"];
    EXPECT_THAT([&] { from(other); }, ThrowsMessage<WrongCall>(HasSubstr("is [4, 3, 7, 7], not [4, 4, 3, 3]")));
    other.erase("bn1.bias");
    EXPECT_THAT([&] { from(other); }, ThrowsMessage<WrongCall>(HasSubstr("lacks the tensor 'bn1.bias'")));
}

}  // namespace
}  // namespace wrasse::steering
