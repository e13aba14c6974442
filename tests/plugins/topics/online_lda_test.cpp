#include "online_lda.hpp"

#include "common/downward_camera.hpp"
#include "terrain.hpp"

#include <gmock/gmock.h>
#include <malloc.h>
#include <rapidcheck.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace wrasse::topics {
namespace {

using common::DownwardCamera;
using ::testing::ElementsAre;
using ::testing::FloatNear;

OnlineLda new_model(std::size_t topics, const Settings& settings = {}) {
    return {Counts(terrain_vocabulary, topics), settings};
}

std::vector<Label> learn(OnlineLda& model, const Scene& scene) {
    model.add(scene.observation());
    model.refine(2 * scene.words.size());
    std::vector<Label> labels(scene.words.size());
    model.labels(labels);
    return labels;
}

double words_counted(const OnlineLda& model) {
    return std::accumulate(model.counts().totals(), model.counts().totals() + model.counts().topics(), 0.0);
}

TEST(OnlineLda, RecoversPlantedTopics) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        OnlineLda model = new_model(6, {.seed = seed});
        Random random{seed};
        std::array<std::array<int, 4>, 6> kinds_by_label{};
        for (std::size_t frame = 0; frame < 80; ++frame) {
            const Scene scene = terrain(frame / 10 % 4, (frame / 10 + 1) % 4, 1000, random);
            const std::vector<Label> labels = learn(model, scene);
            if (frame < 40) continue;
            for (std::size_t i = 0; i < labels.size(); ++i) ++kinds_by_label[labels[i]][scene.kinds[i]];
        }
        int right = 0;
        for (const auto& kinds : kinds_by_label) right += std::ranges::max(kinds);
        EXPECT_GT(right / 40'000.0, 0.9) << "the words alone tell 0.75; seed " << seed;
    }
}

TEST(OnlineLda, RelabelsADenseFrameInHalvesAlikeOnAnyNumberOfThreads) {
    const auto labels_with = [](int threads, float cell) {
        const tbb::global_control limit{tbb::global_control::max_allowed_parallelism,
                                        static_cast<std::size_t>(threads)};
        OnlineLda model = new_model(4);
        Random random;
        std::vector<Label> labels(6000);
        Scene scene;
        tbb::task_arena{threads}.execute([&] {
            for (std::size_t frame = 0; frame < 12; ++frame) {
                scene = terrain(0, 1, labels.size(), random);
                model.add(scene.observation(cell));
                model.refine(labels.size() * 5 / 2);
            }
        });
        Counts counted(terrain_vocabulary, 4);
        for (const auto& [first, frame] : model.progress().frames) {
            EXPECT_TRUE(frame.is_halved());
            counted.add(frame.words(), frame.labels());
        }
        EXPECT_TRUE(std::equal(counted.row(0), counted.row(terrain_vocabulary), model.counts().row(0)));
        EXPECT_TRUE(std::equal(counted.totals(), counted.totals() + 4, model.counts().totals()));

        model.labels(labels);
        Counts newest(terrain_vocabulary, 4);
        newest.add(scene.words, labels);
        newest.remove(model.progress().frames.back().frame.words(), model.progress().frames.back().frame.labels());
        EXPECT_TRUE(std::all_of(newest.row(0), newest.row(terrain_vocabulary), std::logical_not{}))
            << "each word has its own label";
        return labels;
    };
    for (const float cell : {64, 300, 1000}) EXPECT_EQ(labels_with(1, cell), labels_with(4, cell));
}

TEST(OnlineLda, RelabelsEveryCellOfADenseFrameAndFitsItAsWell) {
    const auto perplexity = [](std::size_t size) {
        OnlineLda model = new_model(2, {.sweeps = 0});
        Random random;
        for (int frame = 0; frame < 5; ++frame) model.add(terrain(0, 1, size, random).observation(80));
        for (int sweep = 0; sweep < 60; ++sweep) model.sweep();
        EXPECT_EQ(model.progress().frames.back().frame.is_halved(), size == 4096);
        return model.stored_perplexity();
    };
    EXPECT_NEAR(perplexity(4096) / perplexity(4095), 1, 0.01);
}

TEST(OnlineLda, ScoresAFrameBeforeLearningFromIt) {
    OnlineLda model = new_model(6);
    Random random;
    learn(model, terrain(0, 0, 1000, random));
    EXPECT_NEAR(model.perplexity(), terrain_vocabulary, 0.01) << "an empty model finds all words equally likely";
    for (int frame = 0; frame < 20; ++frame) learn(model, terrain(0, 0, 1000, random));
    const double planted = std::pow(30, 2.0 / 3) * std::pow(120, 1.0 / 3);
    EXPECT_NEAR(model.perplexity(), planted, 3);
    learn(model, terrain(1, 1, 1000, random));
    EXPECT_GT(model.perplexity(), 2 * planted);
}

TEST(OnlineLda, NeighboursAreTheFourCellsBesideAndTheSameCellBeforeAndAfter) {
    const std::vector<Word> words(5);
    const std::vector<float> x{-1, 0, 64, 0, 200};  // Cells 1, 2, 3, 0 and 4, as they are numbered row by row.
    const std::vector<float> y{10, 10, 10, -10, 10};
    const std::vector<float> moved{64, 64, 64, 64, 500};
    OnlineLda model = new_model(2);
    model.add({words, x, y});
    model.add({words, moved, y});
    model.cut();
    model.add({words, moved, y});
    const auto cell = [&](int frame, int index) { return model.progress().frames[frame].frame.cells()[index]; };
    EXPECT_THAT(cell(0, 2).beside, ElementsAre(1, 3, 0, no_cell));
    EXPECT_THAT(cell(0, 4).beside, ::testing::Each(no_cell));
    EXPECT_EQ(cell(0, 2).later, no_cell);
    EXPECT_EQ(cell(0, 3).later, 1);
    EXPECT_EQ(cell(1, 1).earlier, 3);
    EXPECT_EQ(cell(1, 1).later, no_cell);
    EXPECT_EQ(cell(2, 1).earlier, no_cell);
}

TEST(OnlineLda, RefinesStoredWordsByTheBetaDistributionAndTheNewestByItsShare) {
    // One word in the vocabulary and a huge alpha make every draw uniform, so nearly every visit changes a label.
    constexpr int frames = 4, visits = 20'000;
    OnlineLda model{Counts(1, 256), {.priors = {1e6, 1e6}, .recency = 3, .newest_share = 0.2}};
    const std::vector<Word> word{0};
    const std::vector<float> origin{0};
    for (int frame = 0; frame < frames; ++frame) model.add({word, origin, origin});
    std::array<Label, frames> last{};
    std::array<double, frames> changes{};
    for (int visit = 0; visit < visits; ++visit) {
        ASSERT_EQ(model.refine(1), 1);
        for (int frame = 0; frame < frames; ++frame) {
            const Label label = model.progress().frames[frame].frame.labels()[0];
            changes[frame] += std::exchange(last[frame], label) != label ? 1 : 0;
        }
    }
    for (int frame = 0; frame < frames; ++frame) {
        const double beta = (std::pow(frame + 1, 3) - std::pow(frame, 3)) / std::pow(frames, 3);
        EXPECT_NEAR(changes[frame] / visits, 0.8 * beta + (frame == frames - 1 ? 0.2 : 0), 0.012);
    }
}

TEST(OnlineLda, CountsAndTalliesAlwaysAgreeWithTheLabels) {
    EXPECT_TRUE(rc::check([](std::uint64_t seed, const std::vector<std::uint8_t>& sizes) {
        Random random{seed};
        const std::size_t topics = 1 + random.below(random.below(2) == 0 ? 10 : max_topics);
        OnlineLda model = new_model(topics, {.sweeps = 1, .seed = seed});
        for (const std::size_t size : sizes) {
            model.add(terrain(0, 1, size / 3, random).observation(std::pow(10.0F, random.below(5) - 1.0F)));
            model.refine(random.below(100));
            const std::vector<float> shares = model.distribution();
            RC_ASSERT(std::abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) < 1e-5);
        }
        Counts recount(terrain_vocabulary, topics);
        for (const auto& [first, frame] : model.progress().frames) {
            recount.add(frame.words(), frame.labels());
            Histogram difference{};
            for (std::size_t cell = 0; cell < frame.cells().size(); ++cell) frame.count(cell, difference);
            for (const Label label : frame.labels()) --difference[label];
            RC_ASSERT(difference == Histogram{});
        }
        RC_ASSERT(std::equal(recount.row(0), recount.row(terrain_vocabulary), model.counts().row(0)));
        RC_ASSERT(std::equal(recount.totals(), recount.totals() + max_topics, model.counts().totals()));
    }));
}

TEST(OnlineLda, StaysWithinItsMemoryByTheAllocatorsOwnCount) {
    constexpr std::size_t budget = 1 << 20;
    const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    for (const auto& [topics, size] : {std::pair{6, 1}, {6, 100}, {6, 5000}, {64, 5000}, {256, 1000}}) {
        Random random;
        const Scene scene = terrain(0, 1, size, random);
        const std::size_t before = allocated();
        OnlineLda model = new_model(topics, {.sweeps = 1, .memory = budget});
        const int frames = std::min(10'000, 600'000 / size);
        for (int frame = 0; frame < frames; ++frame) model.add(scene.observation());
        EXPECT_LE(allocated() - before, budget) << topics << " topics, " << size << " words";
        EXPECT_GT(allocated() - before, budget / 2);
        EXPECT_LT(model.stored_words(), frames * size);
        EXPECT_EQ(words_counted(model), frames * size);
        if (size < 1000) continue;
        EXPECT_LE(allocated() - before - model.counts().bytes(), 6 * model.stored_words());
    }
}

TEST(OnlineLda, RemembersGroundWhoseWordsHaveRetired) {
    OnlineLda model = new_model(6, {.memory = 64 << 10});
    Random random;
    for (int frame = 0; frame < 20; ++frame) learn(model, terrain(0, 1, 1000, random));
    for (int frame = 0; frame < 100; ++frame) learn(model, terrain(2, 2, 1000, random));
    ASSERT_LT(model.stored_words(), 20'000);
    learn(model, terrain(0, 0, 1000, random));
    const double retired = model.perplexity();
    learn(model, terrain(3, 3, 1000, random));
    EXPECT_LT(2 * retired, model.perplexity());
}

TEST(OnlineLda, CountsExactlyPastTheReachOfAFloatAndHalvesBeforeOverflowing) {
    constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
    const std::vector<Word> words(1000);
    const std::vector<float> origin(1000);
    for (const std::int32_t seen : {2'000'000'000, most - 10}) {
        Counts counts(3, 2);
        counts.add(0, 0, seen);
        counts.add(1, 0, 1'000'000'000);
        counts.add(2, 1, 1);
        OnlineLda model{std::move(counts), {}};
        for (int frame = 0; frame < 3; ++frame) model.add({words, origin, origin});
        model.refine(10'000);
        const int divisor = seen < most - 10 ? 1 : 2;
        EXPECT_EQ(model.counts().commonest(), (seen + divisor - 1LL) / divisor + 3000);
        EXPECT_EQ(model.counts().row(1)[0], 1'000'000'000 / divisor);
        EXPECT_EQ(model.counts().row(2)[1], 1);
    }
}

TEST(OnlineLda, TakesCellsOfAnySizeAndWordsAtAnyDistance) {
    Random random;
    Scene scene = terrain(0, 1, 70'000, random);
    OnlineLda model = new_model(6, {.sweeps = 1});
    model.add(scene.observation(1e6));  // Too many words in one cell for a 16-bit tally.
    model.add(scene.observation(1e-3));
    scene.x[0] = std::numeric_limits<float>::max();
    scene.y[1] = std::numeric_limits<float>::lowest();
    model.add(scene.observation());
    model.sweep();
    EXPECT_EQ(words_counted(model), 210'000);
    EXPECT_LT(model.stored_perplexity(), terrain_vocabulary);
}

TEST(DownwardCamera, FollowsTheBodysPositionHeadingAndTilt) {
    const double eighth_turn = std::numbers::pi / 4;
    const auto expect = [](double yaw, Quaternion attitude, std::array<float, 2> pixel, float x, float y) {
        const DownwardCamera camera{.field_of_view = std::numbers::pi / 2, .yaw = yaw, .altitude = 2};
        const Words words{.width = 400, .height = 200, .x = {pixel[0]}, .y = {pixel[1]}};
        const auto places = camera.project(words, {{11, 22}, attitude}, {1, 2});
        EXPECT_THAT(places.x, ElementsAre(FloatNear(x, 1e-4)));
        EXPECT_THAT(places.y, ElementsAre(FloatNear(y, 1e-4)));
    };
    expect(0, {0, 0, 0, 1}, {200, 0}, 11, 20);                // The top is ahead,
    expect(0, {0, 0, 0, 1}, {400, 100}, 10, 18);              // and the right is to starboard.
    expect(0, {0, 0, 1, 1}, {200, 0}, 10, 21);                // The body has turned left,
    expect(2 * eighth_turn, {0, 0, 0, 1}, {200, 0}, 10, 21);  // or the camera has.
    expect(0, {0, -std::sin(eighth_turn / 2), 0, std::cos(eighth_turn / 2)}, {200, 100}, 12, 20);  // Nose up.
    expect(0, {0, -1, 0, 1}, {200, 100}, 20, 20);                                                  // At the horizon.
}

}  // namespace
}  // namespace wrasse::topics
