#include "support/files.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/topics.hpp>

#include <gmock/gmock.h>

namespace wrasse::topics {
namespace {

class Rost : public ::testing::Test {
protected:
    std::string file(const std::string& name, const std::string& text) const {
        testing::write_file(folder / name, text);
        return folder / name;
    }
    std::vector<Words> read(const std::string& words, const std::string& positions = "") const {
        Harness node{"topics.rost_words"};
        if (!positions.empty()) node.set("positions", file("xy.csv", positions));
        return node.set("file", file("w.csv", words)).produce().sent<Words>("words");
    }
    static auto says(const std::string& text) {
        return ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(text));
    }

    testing::TemporaryFolder folder;
};

TEST_F(Rost, ReadsWordsAndPositionsRowByRow) {
    const std::vector<Words> rows =
        read("1500000000000,7,2\n1500000000200\n", "1500000000000,1,2.5,30,-4\n1500000000200\n");
    ASSERT_EQ(rows.size(), 2);
    EXPECT_THAT(rows[0].ids, ::testing::ElementsAre(7, 2));
    EXPECT_THAT(rows[0].x, ::testing::ElementsAre(1, 30));
    EXPECT_THAT(rows[0].y, ::testing::ElementsAre(6.5, 0));
    EXPECT_EQ(rows[0].vocabulary_size, 8);
    EXPECT_EQ(rows[0].width, 31);
    EXPECT_TRUE(rows[1].ids.empty());
}

TEST_F(Rost, ReadsWordsAsSpreadsheetsAndScriptsSaveThem) {
    for (const char* text : {"\xef\xbb\xbf"
                             "0,1,2\r\n1,3,\r\n,,\r\n",
                             "0;1;2\r1;3;\r", "0\t1\t2\n\n1\t3", "# t, words\n\"0\", 1.0, 2.000e+00\n1, +3\n"}) {
        const std::vector<Words> rows = read(text);
        ASSERT_EQ(rows.size(), 2) << text;
        EXPECT_THAT(rows[0].ids, ::testing::ElementsAre(1, 2)) << text;
        EXPECT_THAT(rows[1].ids, ::testing::ElementsAre(3)) << text;
    }
}

TEST_F(Rost, NamesTheFileAndLineOfABadRow) {
    EXPECT_THAT([&] { read("t,word\n0,1\n"); }, says("w.csv:1: column 1 is 't'"));
    EXPECT_THAT([&] { read("0,1\n\n1,,2\n"); }, says("w.csv:3: column 2 is ''"));
    EXPECT_THAT([&] { read("0,1\r1,-1\r"); }, says("w.csv:2: column 2 is -1"));
    EXPECT_THAT([&] { read("0,1.5\n"); }, says("w.csv:1: column 2 is 1.5"));
    EXPECT_THAT([&] { read("0,65536\n"); }, says("from 0 to 65535"));
    EXPECT_THAT([&] { read("0\n"); }, says("w.csv has no words"));
    EXPECT_THAT([&] { read("0,1\n", "0;1,5;2\n"); }, says("xy.csv:1: column 2 is '1,5'"));
    EXPECT_THAT([&] { read("0,1\n", "0,1\n"); }, says("xy.csv:1: 1 numbers follow"));
    EXPECT_THAT([&] { read("0,1\n", "1,1,1\n"); }, says("xy.csv:1: the time is 1"));
    EXPECT_THAT([&] { read("0,1\n1,1\n", "0,1,1\n"); }, says("w.csv:2: the file of positions has no row"));
    EXPECT_THAT([&] { read("0,1\n", "0,1,1\n1,1,1\n"); }, says("xy.csv:2: the file of words has no row"));
}

TEST_F(Rost, StartsFromAModelFileAndWritesOne) {
    Harness node{"topics.online_lda"};
    node.set("count", 2).set("resume", file("m.CSV", "9000,0,1\n0,9000,0\n")).set("save_csv", true);
    node.feed("words", read("0,1,1,1\n1,2\n")[0]).stop();
    EXPECT_EQ(testing::read_file(node.folder() / "topicmodel.csv"), "9000,0,1\n0,9003,0\n");
}

TEST_F(Rost, RefusesAModelFileThatDoesNotFit) {
    const auto resuming = [&](const std::string& model) {
        return [=, this] {
            Harness{"topics.online_lda"}
                .set("count", 2)
                .set("resume", file("m.csv", model))
                .feed("words", read("0,1")[0]);
        };
    };
    EXPECT_THAT(resuming(""), says("m.csv has no rows"));
    EXPECT_THAT(resuming("1,2\n3\n"), says("m.csv:2: this topic has 1 counts"));
    EXPECT_THAT(resuming("1,2\n0.5,0.5\n"), says("m.csv:2: column 1 is 0.5"));
    EXPECT_THAT(resuming("2000000000,0\n2000000000,0\n"), says("m.csv:2: column 1"));
    EXPECT_THAT(resuming("1,2\n"), says("set 'count' to 1"));
    EXPECT_THAT(resuming("1,2,3\n4,5,6\n"), says("set their 'vocabulary_size' to 3"));
}

TEST_F(Rost, WritesEveryRowWithItsTimeAndTheFinalModelsTopics) {
    const std::vector<Words> rows = read("0,0,1,1\n1\n2,0\n", "0,1,2,3,4,50,60.5\n1\n2,7,8\n");
    const auto topics = [&](int row, const std::vector<float>& model) {
        const std::vector<float> shares(model.size() / 2, 0.5);
        return Topics{rows[row], std::vector<std::uint8_t>(rows[row].ids.size()), shares, 1.5 + row, model};
    };
    Harness node{"topics.rost_files"};
    node.put("frame", Frame{0, "1500000000.25"}).feed("topics", topics(0, {0.5, 0.5}));
    node.put("frame", Frame{1, "=a.png"}, 2s).feed("topics", topics(1, {0.5, 0.5}), 2s);
    node.put("frame", Frame{2, "7"}, 3s).feed("topics", topics(2, {0, 1, 1, 0}), 3s).stop();

    const auto written = [&](const char* name) { return testing::read_file(node.folder() / name); };
    EXPECT_EQ(written("words.csv"), "1500000000.25,0,1,1\n2000\n7,0\n");
    EXPECT_EQ(written("positions.csv"), "1500000000.25,1,2,3,4,50,60.5\n2000\n7,7,8\n");
    EXPECT_EQ(written("perplexity.csv"), "1500000000.25,1.5\n2000,2.5\n7,3.5\n");
    EXPECT_EQ(written("topics.csv"), "1500000000.25,1,0,0\n2000\n7,1\n");
    EXPECT_EQ(written("topics.maxlikelihood.csv"), written("topics.csv"));
    EXPECT_EQ(written("topics.hist.csv"), "1500000000.25,2,1\n2000,0,0\n7,0,1\n");
    EXPECT_FALSE(exists(node.folder() / "words.spool"));
}

}  // namespace
}  // namespace wrasse::topics
