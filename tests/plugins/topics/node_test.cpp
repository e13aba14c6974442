#include "storage.hpp"
#include "support/files.hpp"
#include "terrain.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/harness.hpp>
#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/topics.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace wrasse::topics {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::FloatEq;
using ::testing::HasSubstr;
using testing::read_file;
using ::testing::SizeIs;
using testing::TemporaryFolder;
using testing::write_file;

constexpr auto type = "topics.online_lda";

Words words_of(const Scene& scene) { return {640, 480, terrain_vocabulary, 0xabc, scene.words, scene.x, scene.y}; }

Words frame(std::uint64_t index, std::size_t size = 500) {
    Random random{index};
    return words_of(terrain(0, 1, size, random));
}

auto fails_with(const std::string& text) { return ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(text)); }

auto last_bytes(const Harness& node) { return cdr::encode(node.last<Topics>("topics")); }

/// Makes a short dive, and returns the last message.
Topics dive(const std::filesystem::path& model) {
    Harness node{type};
    node.set("save", model.string());
    for (int i = 0; i < 10; ++i) node.feed("words", frame(i));
    return node.stop().last<Topics>("topics");
}

TEST(TopicsNode, SendsLabelsSharesAndTheModelWithEachFrame) {
    Harness node{type};
    const Words words = frame(0);
    const auto topics = node.set("count", 3).set("alpha", 0.5).feed("words", words, 2s).last<Topics>("topics");
    EXPECT_THAT(node.times("topics"), ::testing::ElementsAre(2s));
    EXPECT_EQ(topics.words.ids.data(), words.ids.data());
    ASSERT_THAT(topics.labels, SizeIs(500));
    ASSERT_THAT(topics.word_given_topic, SizeIs(3 * terrain_vocabulary));
    for (int k = 0; k < 3; ++k) {
        EXPECT_FLOAT_EQ(topics.distribution[k], (std::ranges::count(topics.labels, k) + 0.5) / 501.5);
        double sum = 0;
        for (std::size_t word = 0; word < terrain_vocabulary; ++word) sum += topics.word_given_topic[word * 3 + k];
        EXPECT_NEAR(sum, 1, 1e-5);
    }
}

TEST(TopicsNode, AnswersFramesWithNoWordsAndFramesOfAnotherSize) {
    Harness node{type};
    for (const std::uint32_t width : {640, 640, 1280, 64}) {
        const auto empty = node.feed("words", frame(0, 0)).last<Topics>("topics");
        EXPECT_THAT(empty.labels, SizeIs(0));
        EXPECT_THAT(empty.distribution, AllOf(SizeIs(6), Each(FloatEq(1.0F / 6))));
        EXPECT_EQ(empty.perplexity, 1);
        node.feed("words", frame(1));
        Words resized = frame(2);
        resized.width = width;
        EXPECT_THAT(node.feed("words", resized).last<Topics>("topics").labels, SizeIs(500));
    }
}

TEST(TopicsNode, RepeatsItselfForOneSeedOnly) {
    const auto run = [](std::uint64_t seed) {
        Harness node{type, seed};
        return last_bytes(node.feed("words", frame(0)).feed("words", frame(1)));
    };
    EXPECT_EQ(run(1), run(1));
    EXPECT_NE(run(1), run(2));
}

TEST(TopicsNode, ASuccessorCarriesOnByteForByte) {
    for (const int handover : {0, 3, 4, 150}) {  // Before any frame, after a full one, an empty one, and retirements.
        Harness first{type};
        Harness second{type};
        for (Harness* node : {&first, &second}) node->set("memory_mib", 1).set("sweeps", 1).set("idle_slices", 0);
        const auto feed = [](Harness& node, int i) {
            const PoseStamped pose{.pose = {.position = {5e5 + 0.1 * i, 5e6}}};
            node.clear().put("pose", pose, i * 1s).feed("words", frame(i, i == 3 ? 0 : 2000), i * 1s);
        };
        for (int i = 0; i < handover; ++i) feed(first, i);
        second.connect("pose").restore(first.connect("pose").save());
        for (int i = handover; i < handover + 3; ++i) {
            feed(first, i);
            feed(second, i);
            EXPECT_EQ(last_bytes(first), last_bytes(second)) << "frame " << i;
        }
    }
}

TEST(TopicsNode, TakesAWholeImageAsOneDocumentWhenAsked) {
    const auto labels = [](const char* neighbourhood, bool moved) {
        Words words = frame(0);
        if (moved) words.x = std::vector<float>(words.x.size(), 0);
        Harness node{type};
        return cdr::encode(Topics{
            .labels = node.set("neighbourhood", neighbourhood).feed("words", words).last<Topics>("topics").labels});
    };
    EXPECT_EQ(labels("image", false), labels("image", true));
    EXPECT_NE(labels("spatiotemporal", false), labels("spatiotemporal", true));
}

TEST(TopicsNode, ReportsThePerplexityOfAllWordsAsTheyCame) {
    Harness node{type};
    const auto sent = node.feed("words", frame(0, 100)).feed("words", frame(1, 300)).stop().sent<Topics>("topics");
    EXPECT_NEAR(node.metrics().at("perplexity"),
                std::pow(sent[0].perplexity, 0.25) * std::pow(sent[1].perplexity, 0.75), 1e-9);
}

TEST(TopicsNode, ASuccessorGrowsTheSameTopics) {
    Harness first{type};
    Harness second{type};
    Random random;
    for (int i = 0; i < 20; ++i) {
        const Words words = words_of(terrain(i / 5, i / 5, 2000, random));
        if (i == 0) first.set("count", 0);
        if (i == 7) second.set("count", 0).restore(first.save());
        first.feed("words", words);
        if (i < 7) continue;
        EXPECT_EQ(last_bytes(first), last_bytes(second.feed("words", words))) << "frame " << i;
    }
    EXPECT_THAT(second.sent<Topics>("topics").front().distribution, SizeIs(2));
    EXPECT_THAT(second.last<Topics>("topics").word_given_topic, SizeIs(4 * terrain_vocabulary));
    EXPECT_EQ(second.stop().metrics().at("count"), 4);
}

TEST(TopicsNode, APoseFindsTheSameGroundInAnotherPartOfTheImage) {
    // The vehicle turns about on the spot, far from the world's origin, and then sees only words that tell nothing.
    const auto share_keeping_its_topic = [](bool with_pose) {
        Harness node{type};
        node.set("count", 2).set("cell_m", 0.25);
        PoseStamped pose{.pose = {.position = {5e7, 5e7}}};
        Random random;
        Scene scene;
        for (int i = 0; i < 30; ++i) {
            scene = terrain(0, 1, 2000, random);
            if (with_pose) node.put("pose", pose);
            node.feed("words", words_of(scene));
        }
        const auto before = node.last<Topics>("topics").labels;
        for (std::size_t i = 0; i < scene.words.size(); ++i) {
            scene.words[i] = 80 + random.below(40);
            scene.x[i] = 640 - scene.x[i];
            scene.y[i] = 480 - scene.y[i];
        }
        pose.pose.orientation = {0, 0, 1, 0};
        if (with_pose) node.put("pose", pose);
        const auto after = node.feed("words", words_of(scene)).last<Topics>("topics").labels;
        double kept = 0;
        for (std::size_t i = 0; i < after.size(); ++i) kept += before[i] == after[i] ? 1 : 0;
        return kept / 2000;
    };
    EXPECT_GT(share_keeping_its_topic(true), 0.6);
    EXPECT_LT(share_keeping_its_topic(false), 0.4);
}

TEST(TopicsNode, UsesPixelsWhileThePoseIsStaleOrInvalid) {
    Harness node{type};
    node.put("pose", PoseStamped{}).feed("words", frame(0)).feed("words", frame(1), 1s);
    node.put("pose", PoseStamped{.pose = {.position = {NAN}}}, 2s).feed("words", frame(2), 2s);
    node.put("pose", PoseStamped{.pose = {.orientation = {0, 0, 0, 0}}}, 3s).feed("words", frame(3), 3s).stop();
    EXPECT_THAT(node.times("topics"), SizeIs(4));
    EXPECT_THAT(node.warnings(), SizeIs(1));
    EXPECT_EQ(node.metrics().at("frames_without_pose"), 3);
}

TEST(TopicsNode, NamesWhatIsWrongWithItsWords) {
    const auto feeding = [](auto spoil) {
        return [=] {
            Words words = frame(0, 1);
            spoil(words);
            Harness{type}.feed("words", frame(0)).feed("words", words);
        };
    };
    EXPECT_THAT(feeding([](Words& words) { words.ids = {120}; }), fails_with("word 120 is outside the vocabulary"));
    EXPECT_THAT(feeding([](Words& words) { words.x = {}; }), fails_with("1 words but 0 x"));
    EXPECT_THAT(feeding([](Words& words) { words.y = {NAN}; }), fails_with("not a finite number"));
    EXPECT_THAT(feeding([](Words& words) { ++words.vocabulary; }), fails_with("another vocabulary"));
    const Words huge{.vocabulary_size = 65536};
    EXPECT_THAT([&] { Harness{type}.set("count", 256).feed("words", huge); }, fails_with("above 65 MiB"));
}

TEST(SavedModel, TheNextDiveKnowsTheGround) {
    const TemporaryFolder folder;
    const double at_the_end = dive(folder / "reef.model").perplexity;
    Harness node{type};
    node.set("resume", (folder / "reef.model").string()).feed("words", frame(10));
    EXPECT_NEAR(node.last<Topics>("topics").perplexity, at_the_end, 0.1 * at_the_end);
    EXPECT_LT(at_the_end, 0.6 * terrain_vocabulary);

    Harness idle{type};
    idle.set("resume", (folder / "reef.model").string()).start().stop();
    EXPECT_EQ(read_file(idle.folder() / "node.model"), read_file(folder / "reef.model"));
}

/// The file is from the first release: two topics over the texture words of a second of explore-sim.
TEST(SavedModel, OfTheFirstReleaseOpensAndCanGrow) {
    const std::string file = testing::source_folder() / "tests/plugins/topics/version-1.model";
    Harness fixed{type};
    fixed.set("resume", file).set("count", 2).start().stop();
    EXPECT_EQ(read_file(fixed.folder() / "node.model"), read_file(file));

    Harness growing{type};
    growing.set("resume", file).set("count", 0);
    for (int i = 0; i < 5; ++i) {
        Random random{static_cast<std::uint64_t>(i)};
        Words words = words_of(terrain(0, 1, 3000, random));
        words.vocabulary_size = 1296;
        words.vocabulary = read_model(file).vocabulary;
        growing.feed("words", words);
    }
    EXPECT_GT(growing.stop().metrics().at("count"), 2);
}

TEST(SavedModel, IsWrittenDuringTheDiveAndAFailureThenDoesNotStopIt) {
    const TemporaryFolder folder;
    std::filesystem::create_directory(folder / "card");
    Harness node{type};
    node.set("save", (folder / "card/reef.model").string()).feed("words", frame(0), 59s);
    EXPECT_TRUE(std::filesystem::is_empty(folder / "card"));
    node.feed("words", frame(1), 60s);
    EXPECT_EQ(std::filesystem::remove_all(folder / "card"), 2) << "the folder and the model";
    node.feed("words", frame(2), 120s);
    EXPECT_THAT(node.warnings(), ::testing::ElementsAre(HasSubstr("cannot save")));
    EXPECT_THAT([&] { node.stop(); }, fails_with("card/reef.model"));
}

TEST(SavedModel, AWrongFileIsRefusedByName) {
    const TemporaryFolder folder;
    const std::string file = folder / "reef.model";
    const auto resuming = [&] { Harness{type}.set("resume", file).start(); };
    EXPECT_THAT(resuming, fails_with(file + ": No such file"));
    dive(file);
    EXPECT_THAT([&] { Harness{type}.set("resume", file).set("count", 7).start(); }, fails_with("set 'count' to 6"));
    Words other = frame(0);
    other.vocabulary = 1;
    EXPECT_THAT([&] { Harness{type}.set("resume", file).feed("words", other); },
                fails_with(file + " was learned in another vocabulary"));

    const std::string whole = read_file(file);
    for (std::size_t size = 0; size < whole.size(); size += size < 64 ? 1 : 97) {
        write_file(file, whole.substr(0, size));
        EXPECT_THAT(resuming, fails_with(file + " is cut off")) << size << " bytes";
    }
    for (std::size_t place = 21; place < whole.size(); place += 53) {
        std::string changed = whole;
        changed[place] ^= 1;
        write_file(file, changed);
        EXPECT_THAT(resuming, fails_with("damaged")) << "byte " << place;
    }
    write_file(file, "wrasse topic model 2\n");
    EXPECT_THAT(resuming, fails_with("later format"));
    write_file(file, "frame,time_s");
    EXPECT_THAT(resuming, fails_with(file + " is not a topic model"));
}

TEST(SavedModel, IsReplacedOnlyByAModelThatContinuesIt) {
    const TemporaryFolder folder;
    const std::string file = folder / "reef.model";
    dive(file);
    dive(folder / "wreck.model");
    const std::string first_dive = read_file(file);
    EXPECT_THAT([&] { dive(file); }, fails_with(file + " holds the model of another dive"));
    const std::string other = folder / "wreck.model";
    EXPECT_THAT([&] { Harness{type}.set("resume", other).set("save", file).start().stop(); },
                fails_with("another dive"));
    EXPECT_EQ(read_file(file), first_dive);

    Harness node{type};
    node.set("resume", (folder / "./reef.model").string()).set("save", file).feed("words", frame(10));
    const auto state = node.save();
    node.stop();
    const std::string second_dive = read_file(file);
    EXPECT_NE(second_dive, first_dive);
    Harness{type}.set("save", file).restore(state).feed("words", frame(11)).stop();
    EXPECT_NE(read_file(file), second_dive) << "a successor continues it too";
}

TEST(SavedModel, ABadDestinationIsRefusedBeforeTheDive) {
    const TemporaryFolder folder;
    const auto saving_to = [&](const char* name) {
        return [file = folder / name] { Harness{type}.set("save", file.string()).start(); };
    };
    write_file(folder / "dive.mp4", "footage");
    EXPECT_THAT(saving_to("dive.mp4"), fails_with("exists and is not a topic model"));
    EXPECT_THAT(saving_to("."), fails_with("exists and is not a topic model"));
    EXPECT_THAT(saving_to("missing/reef.model"), fails_with("No such file"));
    EXPECT_EQ(read_file(folder / "dive.mp4"), "footage");
}

}  // namespace
}  // namespace wrasse::topics
