#include "labels/labels.hpp"
#include "footage.hpp"
#include "labels/frame_reader.hpp"

#include <rapidcheck/gtest.h>

#include <map>

namespace wrasse::steering {
namespace {

struct LabelsFile : ::testing::Test {
    /// Such as "a.png 1 -2; dive.mp4#7 none; ".
    std::string read(std::string_view text) const {
        write_file(csv, text);
        std::string all;
        for (const auto& [id, turn, line] : read_labels(csv)) {
            all += fmt::format("{}{} {}; ", id.file.lexically_relative(fs::canonical(folder.path())).string(),
                               id.frame ? fmt::format("#{}", *id.frame) : "",
                               turn ? fmt::format("{} {}", turn->yaw, turn->pitch) : "none");
        }
        return all;
    }

    testing::TemporaryFolder folder;
    fs::path csv = folder / "labels.csv";
};

TEST_F(LabelsFile, ThatIsReallyAVideoIsRefusedUnread) {
    write_file(csv, "");
    fs::resize_file(csv, std::uintmax_t{200} << 30);
    EXPECT_THROW(read_labels(csv), BadLabels);
}

TEST_F(LabelsFile, IsWrittenAsDocumented) {
    append_label(csv, {folder / "images/0001.jpg"}, Turn{-1, 0});
    append_label(csv, {folder / "dive, 2.mp4", 250}, Turn{3, 1});
    append_label(csv, {folder / "=1+1.png"}, std::nullopt);
    EXPECT_EQ(read_file(csv),
              "file,frame,yaw,pitch,version\nimages/0001.jpg,,-1,0,1\n\"dive, 2.mp4\",250,3,1,1\n./=1+1.png,,,,1\n");
}

TEST_F(LabelsFile, ALaterRowReplacesOrWithdrawsAnEarlierOne) {
    EXPECT_EQ(read("file,frame,yaw,pitch\nv.mp4,1,1,1\nv.mp4,2,2,2\na.png,,3,3\n./v.mp4,1,0,-1\nx/../a.png,,,\n"),
              "v.mp4#1 0 -1; v.mp4#2 2 2; a.png none; ");
    EXPECT_EQ(read_labels(csv).front().line, 5);
}

TEST_F(LabelsFile, ReadsAlikeHoweverItWasSaved) {
    for (const std::string_view text : {
             "file,frame,yaw,pitch,version\ni/a.png,,1,-2,1\nv.mp4,7,0,3,1\n",
             "\xef\xbb\xbf\"File\";\"Frame\";\"YAW\";\"Pitch\"\r\n\"i/a.png\";\"\";1,0;-2,0\r\nv.mp4;7;0;+3",
             "Dive 3, north "
             "reef\n\npitch\tyaw\tnote\tframe\tfile\n-2\t1\t\t\ti\\a.png\n\t\t\t\t\n3\t0\t\"a\nb\"\t7\tv.mp4\n",
             "sep=;\rimage; frame; yaw; pitch;\ri/a.png ; ; 1 ; \u22122;\rimage;frame;yaw;pitch;\rv.mp4; 7.0; 0; "
             "3.00e+00;;\r",
         }) {
        EXPECT_EQ(read(text), "i/a.png 1 -2; v.mp4#7 0 3; ") << text;
    }
}

TEST_F(LabelsFile, ABadRowIsNamedByFileAndLine) {
    const std::map<std::string, std::string> causes{
        {"b.png,,4,0,1", "yaw is '4'"},         {"b.png,,1,,1", "pitch is ''"},
        {"b.png,,0.5,0,1", "yaw is '0.5'"},     {"b.png,,left,0,1", "yaw is 'left'"},
        {"v.mp4,-1,0,0,1", "frame is '-1'"},    {"v.mp4,1.000,0,0,1", "frame is '1.000'"},
        {"v.mp4,1,200,0,0,1", "past the last"}, {",,1,0,1", "names no file"},
        {"b.png,,1,0,2", "version is '2'"},     {"b.png,,1", "ends before"},
        {"\"b.png,,1,0,1", "quote opens here"}};
    for (const auto& entry : causes) {
        EXPECT_THAT(
            [&] { read("file,frame,yaw,pitch,version\r\n\r\n\"a\r\n.png\",,0,0,1\r\n" + entry.first + "\r\n"); },
            ThrowsMessage<BadLabels>(AllOf(HasSubstr(csv.string() + ":5: "), HasSubstr(entry.second))));
    }
}

TEST_F(LabelsFile, AFileOfAnotherKindIsRefused) {
    EXPECT_THAT([&] { read("image,steering\na.png,0.3\n"); }, ThrowsMessage<BadLabels>(HasSubstr("no header row")));
    EXPECT_THAT([&] { read("file,yaw,Yaw,pitch\n"); }, ThrowsMessage<BadLabels>(HasSubstr("two columns")));
    EXPECT_THAT([&] { read({"\xff\xfex\0", 4}); }, ThrowsMessage<BadLabels>(HasSubstr("CSV UTF-8")));
    EXPECT_THAT([&] { read_labels(folder / "none.csv"); }, ThrowsMessage<BadLabels>(HasSubstr("No such file")));
}

TEST_F(LabelsFile, AnAddedRowKeepsToTheFilesOwnForm) {
    const std::string saved = "Dive 3\r\nPitch;who;Yaw;File\r\n1;Ana;2;a.png";
    write_file(csv, saved);
    append_label(csv, {folder / "b.png"}, Turn{-3, 0});
    EXPECT_THROW(append_label(csv, {folder / "v.mp4", 1}, Turn{}), BadLabels);
    EXPECT_THROW(append_label(csv, {folder / "c.png"}, Turn{4, 0}), BadLabels);
    EXPECT_EQ(read_file(csv), saved + "\r\n0;;-3;b.png\r\n");
}

RC_GTEST_FIXTURE_PROP(LabelsFile, AnyNameIsReadAsItWasWritten, ()) {
    const auto name = *rc::gen::container<std::string>(rc::gen::elementOf(std::string{"a ,;\t\r\n\"'=-\xe9"}));
    const FrameId id = canonical_frame({folder / (name + ".png")});
    const Turn turn{*rc::gen::inRange(-3, 4), *rc::gen::inRange(-3, 4)};
    append_label(csv, id, turn);
    const Label label = read_labels(csv).at(0);
    RC_ASSERT(label.id.file.string() == id.file.string() && label.turn->yaw == turn.yaw &&
              label.turn->pitch == turn.pitch);
}

/// A video of 100 frames, in which frame n is grey 2 n.
struct NumberedVideo : ::testing::Test {
    void encode(const std::string& name, const std::string& codec, const std::string& pixels) {
        video = folder / name;
        const auto made = testing::Program{
            {"ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=32x32:r=25:d=4,format=gray,geq=lum=2*N", "-c:v",
             codec, "-pix_fmt", pixels, "-g", "12",
             video}}.wait();
        ASSERT_EQ(made.status, 0) << made.err;
    }
    double number_shown(std::uint32_t frame) { return reader.read({video, frame}).ptr(16)[16] / 2.0; }

    testing::TemporaryFolder folder;
    fs::path video;
    FrameReader reader;
};

TEST_F(NumberedVideo, FramesAreReadInAnyOrder) {
    encode("dive.mp4", "libx264", "yuvj420p");
    for (const std::uint32_t frame : {0, 1, 2, 30, 30, 29, 99, 13, 90}) EXPECT_NEAR(number_shown(frame), frame, 0.6);
    EXPECT_TRUE(reader.read({video, 100}).empty());
    EXPECT_TRUE(reader.read({video, 5000}).empty());
    EXPECT_THAT([&] { reader.read({video}); }, ThrowsMessage<std::runtime_error>(HasSubstr("is a video")));
}

TEST_F(NumberedVideo, ADamagedFrameIsRefusedAndShiftsNoOther) {
    encode("dive.avi", "png", "gray");
    std::string bytes = read_file(video);
    std::size_t place = 0;
    for (int frame = 0; frame <= 20; ++frame) place = bytes.find("IDAT", place + 1);
    write_file(video, bytes.replace(place + 4, 4, "junk"));

    for (const std::uint32_t frame : {10, 25, 26, 19}) EXPECT_EQ(number_shown(frame), frame);
    EXPECT_THAT([&] { number_shown(20); }, ThrowsMessage<std::runtime_error>(HasSubstr("frame 20 of")));
    EXPECT_EQ(number_shown(21), 21);
}

}  // namespace
}  // namespace wrasse::steering
