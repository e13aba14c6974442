#include "agreement.hpp"
#include "online_lda.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace wrasse::topics {
namespace {

/// Kinds of ground, each drawn from a Dirichlet distribution, that pass under the camera in bands.
class Seabed {
public:
    static constexpr std::size_t vocabulary = 1000;

    Seabed(std::size_t kinds, std::uint32_t seed) : random_{seed}, kinds_(kinds) {
        std::gamma_distribution<double> gamma{0.02};
        for (auto& kind : kinds_) kind = {vocabulary, 0, 1, [&](double) { return gamma(random_); }};
    }

    void swim(OnlineLda& model, int frames) {
        for (int frame = 0; frame < frames; ++frame, travelled_ += 64) {
            std::vector<Word> words;
            std::vector<float> x, y;
            std::vector<std::uint8_t> truth;
            for (int i = 0; i < 1200; ++i) {
                const std::size_t across = random_() % 640;
                truth.push_back((across + travelled_) / 400 % kinds_.size());
                words.push_back(kinds_[truth.back()](random_));
                x.push_back(across);
                y.push_back(random_() % 480);
            }
            model.add({words, x, y, 48});
            model.refine(4 * words.size());
            std::vector<Label> labels(words.size());
            model.labels(labels);
            for (std::size_t i = 0; i < labels.size(); ++i) agreement.add(truth[i], labels[i]);
        }
    }

    Agreement agreement;

private:
    std::mt19937 random_;
    std::vector<std::discrete_distribution<int>> kinds_;
    std::size_t travelled_ = 0;
};

OnlineLda growing_model(std::uint64_t seed, std::size_t most = 64) {
    return {Counts(Seabed::vocabulary, 1),
            {.priors = {0.3, 0.2}, .memory = 1 << 20, .seed = seed, .most_topics = most}};
}

TEST(GrowingTopics, FollowTheTrueNumberOfKindsOfGround) {
    for (const std::size_t kinds : {2, 3, 5, 8, 12}) {
        OnlineLda model = growing_model(kinds);
        Seabed seabed{kinds, 100};
        seabed.swim(model, 150);
        EXPECT_NEAR(model.counts().topics(), kinds, 0.2 * kinds);
        EXPECT_GT(seabed.agreement.nmi(), 0.8) << kinds << " kinds";
    }
}

TEST(GrowingTopics, StayAtOneOverPlainGround) {
    OnlineLda model = growing_model(1);
    Seabed{1, 1}.swim(model, 1000);
    EXPECT_EQ(model.counts().topics(), 1);
}

TEST(GrowingTopics, StopGrowingOnALongDiveThatFillsTheMemoryManyTimes) {
    OnlineLda model = growing_model(2);
    Seabed seabed{4, 2};
    seabed.swim(model, 100);
    const std::size_t early = model.counts().topics();
    seabed.swim(model, 2000);
    EXPECT_EQ(model.counts().topics(), early);
    EXPECT_LE(model.stored_bytes() + model.counts().bytes(), 1 << 20);
}

TEST(GrowingTopics, KeepToTheirLimitAndCountEveryWordOnce) {
    OnlineLda model = growing_model(3, 9);
    Seabed{16, 3}.swim(model, 100);
    ASSERT_EQ(model.counts().topics(), 9);
    Counts counted(Seabed::vocabulary, 9);
    for (const auto& [first, frame] : model.progress().frames) {
        counted.add(frame.words(), frame.labels());
        Histogram tallied{}, labelled{};
        for (std::size_t cell = 0; cell < frame.cells().size(); ++cell) frame.count(cell, tallied);
        for (const Label label : frame.labels()) ++labelled[label];
        EXPECT_EQ(tallied, labelled);
    }
    EXPECT_TRUE(std::equal(counted.row(0), counted.row(Seabed::vocabulary), model.counts().row(0)));
    EXPECT_TRUE(std::equal(counted.totals(), counted.totals() + 9, model.counts().totals()));
}

}  // namespace
}  // namespace wrasse::topics
