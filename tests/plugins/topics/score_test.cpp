#include "agreement.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/topics.hpp>

#include <gmock/gmock.h>

namespace wrasse::topics {
namespace {

/// Word 0 on the left and word 1 on the right, then word 1 again at the bottom left.
Topics labelled(const std::vector<Label>& labels, const std::vector<float>& model) {
    return {.words = {100, 100, 2, 7, {0, 1, 1}, {10, 90, 10}, {10, 10, 90}},
            .labels = labels,
            .distribution = {0.5, 0.5},
            .word_given_topic = model};
}

Image mask(const std::vector<std::uint8_t>& pixels = {3, 5, 255, 255}) {
    return {.height = 2, .width = 2, .encoding = "mono8", .step = 2, .data = pixels};
}

TEST(Agreement, MatchesTheDefinitionOfNormalisedMutualInformation) {
    const auto nmi = [](const std::vector<int>& classes, const std::vector<int>& topics) {
        Agreement agreement;
        for (std::size_t i = 0; i < classes.size(); ++i) agreement.add(classes[i], topics[i]);
        return agreement.nmi();
    };
    EXPECT_DOUBLE_EQ(nmi({0, 0, 9, 9}, {4, 4, 1, 1}), 1);
    EXPECT_NEAR(nmi({0, 0, 1, 1}, {0, 1, 0, 1}), 0, 1e-12);
    EXPECT_NEAR(nmi({0, 0, 1, 1}, {0, 0, 0, 0}), 0, 1e-12);
    EXPECT_NEAR(nmi({0, 0, 1, 1}, {0, 1, 2, 3}), 2.0 / 3, 1e-12);  // One bit shared, of one and of two.
}

TEST(TopicScore, JudgesLabelsAsGivenAndAgainByTheFinalModel) {
    Harness node{"topics.score"};
    node.put("classes", mask()).feed("topics", labelled({0, 1, 0}, {0.9, 0.1, 0.1, 0.9}));
    node.put("classes", mask()).feed("topics", labelled({1, 0, 0}, {0.1, 0.9, 0.9, 0.1}));
    const auto metrics = node.stop().metrics();
    EXPECT_NEAR(metrics.at("nmi_online"), 0, 1e-12);
    EXPECT_DOUBLE_EQ(metrics.at("nmi"), 1);
    EXPECT_EQ(metrics.at("words_scored"), 4);
}

TEST(TopicScore, GivesNoScoreWhenEveryClassIsIgnored) {
    Harness node{"topics.score"};
    node.set("ignore", std::vector<double>{3, 5, 255}).put("classes", mask()).feed("topics", labelled({0, 1, 0}, {}));
    EXPECT_FALSE(node.stop().metrics().contains("nmi"));
    EXPECT_THAT(node.warnings(), ::testing::SizeIs(1));
}

TEST(TopicScore, RefusesAMaskInColourOrOfAnotherShape) {
    const auto refuses = [](const Image& classes, const char* fault) {
        EXPECT_THAT([&] { Harness{"topics.score"}.put("classes", classes).feed("topics", labelled({0, 1, 0}, {})); },
                    ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(fault)));
    };
    refuses({.height = 1, .width = 1, .encoding = "bgr8", .step = 3, .data = {0, 0, 200}}, "in colour");
    refuses({.height = 1, .width = 2, .encoding = "mono8", .step = 2, .data = {0, 0}}, "another shape");
}

}  // namespace
}  // namespace wrasse::topics
