#include "learning.hpp"
#include "scenes.hpp"
#include "support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <wrasse/messages/words.hpp>

#include <set>

namespace wrasse::features {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::read_file;
using ::testing::ThrowsMessage;
using testing::write_file;
using testing::write_image;

Descriptor filled(std::uint8_t byte) {
    Descriptor descriptor;
    descriptor.fill(byte);
    return descriptor;
}

struct VocabularyFile : ::testing::Test {
    void expect_refusal(const std::string& bytes, const std::string& cause) const {
        write_file(file, bytes);
        EXPECT_THAT([&] { Vocabulary::load(file); },
                    ThrowsMessage<std::runtime_error>(AllOf(HasSubstr(file.string()), HasSubstr(cause))));
    }

    testing::TemporaryFolder folder;
    fs::path file = folder / "reef.vocabulary";
    Vocabulary small{{filled(1), filled(2)}};
};

TEST_F(VocabularyFile, HasTheDocumentedLayoutAndLoadsBack) {
    small.save(file);
    const std::string header("WRASSEOV\1\0\0\0\2\0\0\0\xc5\x49\x74\xf7\x9e\x0a\xd1\xb1", 24);
    EXPECT_EQ(read_file(file), header + std::string(32, 1) + std::string(32, 2));
    EXPECT_THAT(Vocabulary::load(file).words(), ::testing::ElementsAre(filled(1), filled(2)));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(VocabularyFile, HoldsTheLargestVocabulary) {
    Vocabulary(std::vector<Descriptor>(Vocabulary::max_size)).save(file);
    EXPECT_EQ(Vocabulary::load(file).size(), Vocabulary::max_size);
    expect_refusal(read_file(file) + "more", "goes on after its last word");
    EXPECT_THROW(Vocabulary(std::vector<Descriptor>(Vocabulary::max_size + 1)), std::invalid_argument);
}

TEST_F(VocabularyFile, EveryCutAndEveryChangedByteIsRefused) {
    small.save(file);
    const std::string whole = read_file(file);
    for (std::size_t place = 0; place < whole.size(); ++place) {
        expect_refusal(whole.substr(0, place), place == 0 ? "empty" : place < 8 ? "other kind" : "cut off");
        std::string changed = whole;
        changed[place] ^= 2;
        expect_refusal(changed, place < 8     ? "other kind"
                                : place < 12  ? "version"
                                : place == 13 ? "cut off"
                                              : "damaged");
    }
}

TEST_F(VocabularyFile, FailuresToReadAndWriteGiveTheirCause) {
    EXPECT_THAT([&] { Vocabulary::load(file); }, ThrowsMessage<std::runtime_error>(HasSubstr("No such file")));
    EXPECT_THAT([&] { small.save(file / "inside"); }, ThrowsMessage<std::runtime_error>(HasSubstr("No such file")));
    fs::create_directory(file);
    EXPECT_THAT([&] { Vocabulary::load(file); }, ThrowsMessage<std::runtime_error>(HasSubstr("Is a directory")));
    EXPECT_THAT([&] { small.save(file); }, ThrowsMessage<std::runtime_error>(HasSubstr("Is a directory")));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Vocabulary, TheBuiltInOneStaysTheSameBecauseSavedModelsNameItsWords) {
    const Vocabulary builtin = Vocabulary::builtin();
    EXPECT_EQ(std::set(builtin.words().begin(), builtin.words().end()).size(), 5000);
    EXPECT_EQ(builtin.fingerprint(), 0x9c6f75fe7bd15fd5);
}

TEST(VocabularyLearner, RecoversPlantedWordsFromTheStartAndEndOfALongStream) {
    const std::vector planted{filled(0x00), filled(0x5f)};
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        std::mt19937 random(seed);
        VocabularyLearner learner(seed, 200);
        for (int i = 0; i < 5000; ++i) {
            Descriptor noisy = planted[i / 2500];
            for (std::uint8_t& byte : noisy) byte ^= 1 << random() % 8;
            learner.add({&noisy, 1});
        }
        EXPECT_THAT(learner.learn(2).words(), ::testing::UnorderedElementsAreArray(planted));
        EXPECT_THAT([&] { learner.learn(201); }, ThrowsMessage<std::runtime_error>(HasSubstr("200 distinct")));
    }
}

struct VocabularyTool : VocabularyFile {
    VocabularyTool() {
        for (int seed = 1; seed <= 3; ++seed)
            write_image(folder / fmt::format("dive/{}.pgm", seed), testing::rubble({320, 240}, seed));
    }

    testing::Exit run(std::vector<std::string> words) const {
        words.insert(words.begin(), testing::build_folder() / "bin" / "wrasse-vocabulary");
        return testing::Program(words, folder.path()).wait();
    }
};

TEST_F(VocabularyTool, TheSeedDecidesTheFile) {
    for (const auto& [name, seed] : {std::pair{"a", "1"}, {"b", "1"}, {"c", "2"}}) {
        const auto exit = run({"dive", "--out", name, "--words", "50", "--seed", seed});
        ASSERT_EQ(exit.status, 0) << exit.err;
        EXPECT_THAT(exit.err, HasSubstr("dive: 3 frames"));
    }
    EXPECT_EQ(Vocabulary::load(folder / "a").size(), 50);
    EXPECT_EQ(read_file(folder / "a"), read_file(folder / "b"));
    EXPECT_NE(read_file(folder / "a"), read_file(folder / "c"));
}

// With a word for every feature, the node finds each word once only if it sees the very features that the tool saw.
TEST_F(VocabularyTool, LearnsFromImagesAsTheNodeAnalysesThem) {
    const cv::Mat large = testing::rubble({1280, 960}, 1);
    write_image(folder / "large.pgm", large);
    const auto exit = run({"large.pgm", "--out", file, "--words", "200", "--features", "200"});
    ASSERT_EQ(exit.status, 0) << exit.err;

    Harness node{"features.words"};
    node.set("texture", false).set("colour", false).set("orb", 200).set("vocabulary", file.string());
    node.feed("image", as_image(std::vector<std::uint8_t>(large.datastart, large.dataend), large.size(), 1));
    const auto ids = node.last<Words>("words").ids;
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 200);
}

TEST_F(VocabularyTool, AWrongCallExitsWithTwoAndOverwritesNothing) {
    write_file(folder / "precious", "data");
    const std::vector<std::pair<std::vector<std::string>, std::string>> calls = {
        {{"dive"}, "--out"},
        {{"--out", file}, "FOOTAGE"},
        {{"dive", "absent.mp4", "--out", file}, "absent.mp4"},
        {{"dive", "--out", file, "--words", "0"}, "--words"},
        {{"dive", "--out", "absent/file"}, "absent"},
        {{"dive", "--out", "precious"}, "exists already"},
    };
    for (const auto& [words, cause] : calls) {
        const auto exit = run(words);
        EXPECT_EQ(exit.status, 2) << cause;
        EXPECT_THAT(exit.err, HasSubstr(cause));
    }
    EXPECT_EQ(read_file(folder / "precious"), "data");
    EXPECT_FALSE(fs::exists(file));
}

TEST_F(VocabularyTool, TakesGreyAndColourOfAnySizeAndWarnsOfACorruptImage) {
    cv::Mat colour;
    cv::cvtColor(testing::rubble({901, 333}, 4), colour, cv::COLOR_GRAY2BGR);
    write_image(folder / "dive/4.PPM", colour);
    write_image(folder / "dive/5.pgm", testing::rubble({1, 1}, 5));
    write_file(folder / "dive/6.jpg", "cut off");
    const auto exit = run({"dive", "dive/1.pgm", "--out", file, "--words", "50"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.err, AllOf(HasSubstr("dive: 5 frames"), HasSubstr("1.pgm: 1 frames"), HasSubstr("6.jpg")));
}

TEST_F(VocabularyTool, UselessFootageExitsWithOneAndWritesNothing) {
    write_file(folder / "notes.mp4", "no video");
    write_image(folder / "black.pgm", cv::Mat::zeros(240, 320, CV_8U));
    for (const auto& [footage, cause] : {std::pair{"notes.mp4", "notes.mp4"}, {"black.pgm", "0 distinct"}}) {
        const auto exit = run({footage, "--out", file});
        EXPECT_EQ(exit.status, 1) << footage;
        EXPECT_THAT(exit.err, HasSubstr(cause));
    }
    EXPECT_FALSE(fs::exists(file));
}

}  // namespace
}  // namespace wrasse::features
