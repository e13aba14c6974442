#include "distance.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/harness.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace wrasse::summary {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::array types{"summary.extremum", "summary.kmedoids", "summary.uniform", "summary.perplexity"};

/// A frame known only by its shares of two topics.
Topics blend(float share) { return {.distribution = {share, 1 - share}, .perplexity = 10}; }

/// A frame with `counts[w]` of each word w of 100. By default word 0 belongs to one topic and word 1 to the other.
Topics frame(const std::vector<int>& counts, std::vector<float> model = {0.9, 0.001, 0.001, 0.9}) {
    std::vector<std::uint16_t> ids;
    for (std::size_t word = 0; word < counts.size(); ++word) ids.insert(ids.end(), counts[word], word);
    model.resize(2 * 100, 0.001);
    return {.words = {.vocabulary_size = 100, .ids = ids},
            .distribution = {0.5, 0.5},
            .perplexity = 1.0 + ids.size() % 7,
            .word_given_topic = model};
}

Topics random_frame(std::mt19937& random) {
    std::vector<int> counts(4);
    for (int& count : counts) count = random() % 50;
    return frame(counts);
}

double q(Harness& node, const Topics& topics, Time time = {}) {
    return node.feed("topics", topics, time).last<Surprise>("surprise").q;
}

/// The members' times, in whole seconds.
std::vector<int> members(const Harness& node) {
    std::vector<int> seconds;
    for (const auto& member : node.last<Summary>("summary").members) seconds.push_back(Time{member.time} / 1s);
    return seconds;
}

TEST(Distance, MatchesItsDefinition) {
    const std::vector<float> p{0.5, 0.5}, r{0.9, 0.1};
    EXPECT_NEAR(symmetric_kl(p, r), 0.4 * std::log(9), 0.015);
    EXPECT_NEAR(hellinger(p, r), std::sqrt(1 - std::sqrt(0.45) - std::sqrt(0.05)), 1e-6);
    EXPECT_NEAR(jensen_shannon(p, r), 0.38314, 1e-4);
    EXPECT_DOUBLE_EQ(distance_of_share(hellinger, 1), 1);
    EXPECT_DOUBLE_EQ(distance_of_share(jensen_shannon, 1), 1);
}

TEST(Distance, IsSymmetricAndFiniteWithEmptyTopicsAndTheMetricsObeyTheTriangleInequality) {
    std::mt19937 random{1};
    const auto mixture = [&] {
        std::vector<float> shares{float(random() % 3), float(random() % 4), float(random() % 100), 0};
        shares[random() % 4] += 1;
        const float total = std::reduce(shares.begin(), shares.end());
        for (float& share : shares) share /= total;
        return shares;
    };
    for (int trial = 0; trial < 2000; ++trial) {
        const auto a = mixture(), b = mixture(), c = mixture();
        for (const Distance d : {symmetric_kl, hellinger, jensen_shannon}) {
            ASSERT_EQ(d(a, a), 0);
            ASSERT_NEAR(d(a, b), d(b, a), 1e-12);
            ASSERT_EQ(d(a, b) > 0, a != b);
            ASSERT_TRUE(d == symmetric_kl || d(a, c) <= d(a, b) + d(b, c) + 1e-6);
        }
    }
}

/// Fig. 1: 200 points around a circle, and 8 outliers among them. Returns how many outliers the summary holds.
int outliers_kept(const char* type, int size, unsigned seed) {
    std::mt19937 random{seed};
    const auto uniform = [&] { return random() / 0x1p32; };
    Harness node{type};
    node.set("size", size).set("distance", "hellinger");
    const auto is_outlier = [](int i) { return i % 26 == 20; };
    for (int i = 0; i < 208; ++i) {
        const double radius = is_outlier(i) ? 0.16 + 0.04 * uniform() : 0.045 + 0.01 * uniform();
        const double angle = 2 * std::numbers::pi * (is_outlier(i) ? (i - 20) / 208.0 : uniform());
        const float x = radius * std::cos(angle), y = radius * std::sin(angle);
        node.feed("topics", Topics{.distribution = {0.25F + x, 0.25F - x, 0.25F + y, 0.25F - y}}, i * 1s);
    }
    EXPECT_EQ(members(node).size(), size);
    return std::ranges::count_if(members(node), is_outlier);
}

TEST(Figure1, TheExtremumSummaryPicksTheOutliersAndKMedoidsIgnoresThem) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        SCOPED_TRACE(seed);
        EXPECT_GE(outliers_kept("summary.extremum", 8, seed), 4);
        EXPECT_GE(outliers_kept("summary.extremum", 4, seed), 2);
        EXPECT_EQ(outliers_kept("summary.kmedoids", 8, seed), 0);
        EXPECT_EQ(outliers_kept("summary.kmedoids", 4, seed), 0);
    }
}

TEST(Extremum, AdmitsOnlyBeyondTwiceItsSpacingAndThenDropsTheLeastDistinct) {
    // The Hellinger distance between these is sqrt(2) sin(difference / 2).
    const auto at = [](double angle) { return blend(std::pow(std::sin(angle), 2)); };
    Harness node{"summary.extremum"};
    node.set("size", 3).set("distance", "hellinger").set("dwell_s", 0.0).set("floor", 1e-4);
    EXPECT_EQ(q(node, at(0.2), 0s), 0);
    q(node, at(0.3), 1s);
    q(node, at(0.42), 2s);
    EXPECT_NEAR(q(node, at(0.61), 3s), 0.95, 0.01);
    EXPECT_THAT(members(node), ElementsAre(0, 1, 2));
    EXPECT_NEAR(q(node, at(0.63), 4s), 1.05, 0.01);
    EXPECT_THAT(members(node), ElementsAre(0, 2, 4));
}

TEST(Extremum, FindsNoSurpriseInTheNoiseOfPlainGroundUnderAnyDistance) {
    for (const char* distance : {"symmetric_kl", "hellinger", "jensen_shannon"}) {
        Harness node{"summary.extremum"};
        node.set("distance", distance);
        std::mt19937 random{1};
        for (int i = 0; i < 100; ++i) ASSERT_LT(q(node, blend(0.5 + 1e-4 * (random() % 100)), i * 1s), 0.1) << distance;
        EXPECT_GT(q(node, blend(1), 100s), 0.7) << distance;
    }
}

TEST(Extremum, MembersAndTheirSpacingFollowTheChangingTopics) {
    Harness node{"summary.extremum"};
    node.set("dwell_s", 0.0).set("size", 2);
    q(node, frame({100, 0}), 0s);
    q(node, frame({0, 100}), 1s);
    EXPECT_GT(node.last<Summary>("summary").members[0].topics[0], 0.99);

    const std::vector<float> swapped{0.001, 0.9, 0.9, 0.001};
    EXPECT_EQ(q(node, frame({100, 0}, swapped), 2s), 0);
    EXPECT_GT(node.last<Summary>("summary").members[0].topics[1], 0.99);

    // With words 0 and 1 in one topic H is 0, so the other topic joins. It would not at the old H.
    q(node, frame({0, 0, 100}, {0.45, 0.001, 0.45, 0.001, 0.001, 0.9}), 3s);
    EXPECT_EQ(members(node).back(), 3);
}

TEST(Extremum, AnObjectThatDriftsInSurprisesForOneDwellAtAnyFrameRate) {
    for (const Time period : {Time{2s}, Time{200ms}, Time{20ms}}) {
        Harness node{"summary.extremum"};
        Time surprised{};
        for (Time time{}; time < 80s; time += period) {
            const double now = q(node.clear(), blend(std::clamp(to_seconds(time - 50s) / 10, 0.0, 0.2)), time);
            if (now > 0.64) surprised += period;
            ASSERT_TRUE((time > 50s && time < 66s) || now == 0) << to_seconds(time);
        }
        EXPECT_NEAR(to_seconds(surprised), 10, 2) << to_seconds(period);
    }
}

TEST(Extremum, AFewNewWordsSurpriseOnceEvenOverVariedGround) {
    for (const double novelty : {0.0012, 1.0}) {
        Harness node{"summary.extremum"};
        node.set("novelty", novelty);
        const auto swim = [&](int from) {
            for (int i = 0; i < 300; ++i) q(node, frame({i % 11 * 100, 1000 - i % 11 * 100}), (from + i) * 1s);
        };
        swim(0);
        EXPECT_EQ(q(node, frame({500, 490, 10}), 300s) > 1, novelty < 1);
        swim(301);
        EXPECT_LT(q(node, frame({500, 490, 10}), 601s), 0.1);
        EXPECT_EQ(q(node, frame({500, 490, 0, 10}), 602s) > 1, novelty < 1);
    }
}

TEST(KMedoids, FindsTheMiddleOfEachCluster) {
    Harness node{"summary.kmedoids"};
    node.set("size", 2).set("distance", "hellinger");
    for (int i = 0; i < 500; ++i) q(node, blend((i % 2 == 0 ? 0.2 : 0.7) + 0.001 * (i * 37 % 101 - 50)), i * 1s);
    std::vector<float> shares;
    for (const auto& member : node.last<Summary>("summary").members) shares.push_back(member.topics[0]);
    EXPECT_THAT(shares,
                ::testing::UnorderedElementsAre(::testing::FloatNear(0.2, 0.01), ::testing::FloatNear(0.7, 0.01)));
}

TEST(Uniform, KeepsEvenlySpacedFramesAtEveryLength) {
    Harness node{"summary.uniform"};
    for (int count = 1; count <= 1000; ++count) {
        q(node.clear(), blend(0.5), (count - 1) * 1s);
        const auto kept = members(node);
        ASSERT_EQ(kept.size(), std::min(count, 6));
        for (int i = 0; count >= 6 && i < 6; ++i) ASSERT_NEAR(kept[i], (i + 0.5) * count / 6, 1 + count / 12.0);
    }
}

TEST(Perplexity, ScoresAgainstTheUsualAndKeepsOneFrameOfEachPeak) {
    Harness node{"summary.perplexity"};
    node.set("size", 2).set("ratio", 3.0);
    const std::map<int, double> peaks{{20, 30}, {21, 90}, {50, 15}, {80, 20}};
    for (int i = 0; i < 100; ++i) {
        const double perplexity = peaks.contains(i) ? peaks.at(i) : 10;
        const double now = q(node, {.distribution = {1}, .perplexity = perplexity}, i * 1s);
        ASSERT_EQ(node.last<Surprise>("surprise").surprise, perplexity);
        ASSERT_TRUE(i == 21 || std::abs(now - std::log(perplexity / 10) / std::log(3)) < 1e-9) << i;
    }
    EXPECT_THAT(members(node), ElementsAre(21, 80));
}

TEST(EverySummary, DrawsItsMembersFromAFewAnnouncedFramesAndItsStateStaysSmall) {
    for (const char* type : types) {
        SCOPED_TRACE(type);
        Harness node{type};
        std::mt19937 random{1};
        std::vector<std::int64_t> announced;
        for (Time time{}; time < 100s; time += 100ms) {
            ASSERT_TRUE(std::isfinite(q(node.clear(), random_frame(random), time)));
            const auto summary = node.last<Summary>("summary");
            ASSERT_LE(summary.members.size(), 6);
            ASSERT_LE(summary.candidates.size(), 40);
            announced.push_back(time.count());
            std::vector now(summary.candidates.begin(), summary.candidates.end());
            for (const auto& [at, topics] : summary.members) {
                now.push_back(at);
                ASSERT_EQ(topics.size(), 2);
                ASSERT_NEAR(topics[0] + topics[1], 1, 1e-5);
            }
            ASSERT_TRUE(std::ranges::all_of(now, [&](auto at) { return std::ranges::count(announced, at) == 1; }));
            announced = now;
        }
        EXPECT_LT(node.save().size(), 16'000);
    }
}

TEST(EverySummary, ASuccessorCarriesOnByteForByte) {
    for (const char* type : types) {
        for (const int handover : {0, 3, 150}) {
            Harness first{type}, second{type};
            std::mt19937 random{2};
            for (int i = 0; i < 300; ++i) {
                if (i == handover) second.restore(first.save());
                const Topics topics = random_frame(random);
                const double expected = q(first, topics, i * 300ms);
                if (i < handover) continue;
                ASSERT_EQ(q(second, topics, i * 300ms), expected) << type;
                ASSERT_EQ(cdr::encode(second.last<Summary>("summary")), cdr::encode(first.last<Summary>("summary")));
            }
        }
    }
}

TEST(EverySummary, PassesOverAFrameWithNoWords) {
    for (const char* type : types) {
        Harness node{type};
        EXPECT_EQ(q(node, frame({}), 0s), 0);
        q(node, frame({5, 5}), 1s);
        EXPECT_EQ(q(node, frame({}), 2s), 0);
        EXPECT_THAT(members(node), ElementsAre(1));
    }
}

TEST(EverySummary, FollowsANumberOfTopicsThatChanges) {
    std::vector<float> three(3 * 100, 0.001);
    three[0] = three[4] = three[8] = 0.9;
    Topics grown = frame({0, 0, 50});
    grown.distribution = {0, 0, 1};
    grown.word_given_topic = three;
    for (const char* type : types) {
        Harness node{type};
        for (int i = 0; i < 30; ++i) q(node, frame({50 - i % 2, i % 2}), i * 1s);
        EXPECT_TRUE(std::isfinite(q(node, grown, 30s))) << type;
        for (const auto& member : node.last<Summary>("summary").members) EXPECT_EQ(member.topics.size(), 3) << type;
        EXPECT_TRUE(std::isfinite(q(node, frame({50}), 31s))) << type;
    }
}

TEST(GrowingSummary, HasAMemberForEachKindOfViewUpToItsLimit) {
    const auto members_after = [](std::size_t kinds, int most) {
        Harness node{"summary.extremum"};
        node.set("size", 0).set("most", most);
        std::mt19937 random{1};
        for (std::size_t i = 0; i < 600; ++i) {
            // Each kind brings a topic of its own, and no view is quite like another.
            std::vector<float> shares(std::min(i / 20 + 1, kinds) + 1);
            shares[0] = static_cast<float>(random() % 100) / 2000;
            shares[1 + i / 20 % kinds] = 1 - shares[0];
            q(node.clear(), {.distribution = shares, .perplexity = 10}, i * 1s);
        }
        return members(node).size();
    };
    EXPECT_EQ(members_after(1, 48), 1);
    EXPECT_EQ(members_after(2, 48), 2);
    EXPECT_THAT(members_after(12, 48), ::testing::AllOf(::testing::Ge(10), ::testing::Le(13)));
    EXPECT_EQ(members_after(12, 5), 5);
}

TEST(EverySummary, RefusesTopicsAndStatesThatDoNotFit) {
    const auto fails_with = [](const char* text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); };
    Topics short_model = frame({1}), unknown_word = frame({1});
    short_model.word_given_topic = {0.5};
    unknown_word.words.ids = {100};
    for (const char* type : types) {
        const auto feed = [&](const Topics& topics) { return [=] { Harness{type}.feed("topics", topics); }; };
        EXPECT_THAT(feed(blend(NAN)), fails_with("between 0 and 1"));
        EXPECT_THAT(feed({}), fails_with("empty"));
        EXPECT_THAT(feed(short_model), fails_with("one value for each topic"));
        EXPECT_THAT(feed(unknown_word), fails_with("missing from word_given_topic"));
        EXPECT_THAT([&] { Harness{type}.feed("topics", blend(1)).feed("topics", frame({1})); },
                    fails_with("start a new summary"));
    }
    EXPECT_THAT([] { Harness{"summary.uniform"}.restore(Harness{"summary.extremum"}.save()); },
                fails_with("another kind of summary"));
}

/// Scores a summary of one plain view against a dive of such views, in which frame 5 is half of another topic.
std::map<std::string, double> score_of_a_dive(int frames, int kept) {
    Harness node{"summary.score"};
    node.set("frames", kept);
    for (int i = 0; i < frames; ++i) {
        Topics topics = blend(i == 5 ? 0.5 : 1);
        topics.perplexity = i == 5 ? 20 : 10;
        node.put("topics", topics, i * 1s).feed("summary", Summary{.members = {SummaryMember{}}}, i * 1s);
    }
    return node.stop().metrics();
}

TEST(SummaryScore, GivesTheWorstAndMeanDistanceToTheNearestMember) {
    const auto metrics = score_of_a_dive(10, 100);
    EXPECT_DOUBLE_EQ(metrics.at("worst_distance"), distance_of_share(symmetric_kl, 0.5));
    EXPECT_DOUBLE_EQ(metrics.at("mean_distance"), distance_of_share(symmetric_kl, 0.5) / 10);
    EXPECT_EQ(metrics.at("frames_judged"), 10);
}

TEST(SummaryScore, AlsoMeasuresBetweenHistogramsOfWords) {
    Harness node{"summary.score"};
    node.put("topics", frame({9, 0, 0, 1})).feed("summary", Summary{.candidates = {0}});
    node.put("topics", frame({0, 0, 6, 4}), 1s).feed("summary", Summary{.members = {SummaryMember{}}}, 1s);
    EXPECT_NEAR(node.stop().metrics().at("worst_word_distance"), std::sqrt(1 - std::sqrt(0.1 * 0.4)), 1e-6);
}

TEST(SummaryScore, RemembersAnOddFrameThatItsSampleOfALongDiveLeavesOut) {
    const auto metrics = score_of_a_dive(3000, 16);
    EXPECT_DOUBLE_EQ(metrics.at("worst_distance"), distance_of_share(symmetric_kl, 0.5));
    EXPECT_EQ(metrics.at("mean_distance"), 0);
    EXPECT_LE(metrics.at("frames_judged"), 16);
}

}  // namespace
}  // namespace wrasse::summary
