#include <gmock/gmock.h>
#include <malloc.h>
#include <rapidcheck/gtest.h>
#include <tiffio.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>

#include <algorithm>
#include <map>
#include <random>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "encoder.hpp"
#include "fixtures.hpp"
#include "folder.hpp"

namespace wrasse::video {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Images = WithFolder;
using Video = WithFolder;
using Writer = WithFolder;

constexpr std::int64_t ms = 1'000'000;

cv::Mat noise(int type, double white, cv::Size size = {37, 21}) {
    cv::Mat image(size, type);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, white + 1);
    return image;
}

/// Blue, with a red block at the top left and a green one at the top right.
cv::Mat flag(cv::Size size = {64, 48}) {
    cv::Mat image(size, CV_8UC3, cv::Scalar(200, 60, 40));
    image(cv::Rect(0, 0, 16, 16)) = cv::Scalar(30, 40, 220);
    image(cv::Rect(size.width - 16, 0, 16, 16)) = cv::Scalar(50, 200, 40);
    return image;
}

double mean_difference(const cv::Mat& a, const cv::Mat& b) {
    if (a.size() != b.size() || a.type() != b.type()) return 255;
    return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

TEST_F(Images, ComeInNaturalOrderWithoutStrayFiles) {
    const std::vector<std::string> names{"100% d%d.png",  "dive 2.PNG",     "Dive 9.jpeg", "dive 010.TIF",
                                         "dive 11_2.JPG", "dive 11_10.png", "récif:1.tiff"};
    for (const auto& name : names) cv::imwrite(folder / name, flag());
    cv::imwrite(folder / ".hidden.png", flag());
    write_file(folder / "._dive 2.PNG", "resource fork");
    write_file(folder / "notes.txt", "calm sea");
    write_file(folder / "labels.csv", "frame,label");
    fs::create_directory(folder / "thumbnails.png");

    const Reading reading(folder);
    EXPECT_EQ(reading.sources, names);
    EXPECT_EQ(reading.corrupt, 0);
    EXPECT_EQ(reading.times.at(3), 3000 * ms);
    EXPECT_EQ(Reading(folder, {.fps = 4}).times.at(3), 750 * ms);
    EXPECT_THAT(Reading("file://" + (folder / names[0]).string()).sources, ElementsAre(names[0]));
    EXPECT_THAT(Reading(folder, {.first = 1, .count = 2, .stride = 3}).sources, ElementsAre(names[1], names[4]));
}

TEST_F(Images, AreFoundOneFolderDownUnlessThatLeavesAChoice) {
    write_file(folder / "labels.csv", "frame,label");
    write_file(folder / "logs/depth.csv", "time,depth");
    fs::create_directory(folder / "left");
    cv::imwrite(folder / "left/1.png", flag());
    std::string note;
    EXPECT_THAT(Reading(folder, {}, {.note = [&](const std::string& text) { note = text; }}).sources,
                ElementsAre("1.png"));
    EXPECT_THAT(note, HasSubstr("reading " + (folder / "left").string()));

    fs::copy(folder / "left", folder / "right");
    EXPECT_THAT(refusal(folder), HasSubstr("several folders (left, right)"));
}

TEST_F(Images, WithFalseSizesAreRefusedBeforeTheyTakeMemory) {
    const auto tiled = [&](std::uint32_t side, std::uint32_t tile) {
        std::string bytes{"II*\0\x08\0\0\0\x09\0", 10};
        const std::map<std::uint32_t, std::uint32_t> tags{{256, side}, {257, side}, {258, 16}, {259, 32773}, {262, 1},
                                                          {322, tile}, {323, tile}, {324, 8},  {325, 8}};
        for (const auto& [tag, value] : tags) {
            const std::array<std::uint32_t, 3> one_long{tag | 4U << 16, 1, value};
            bytes.append(reinterpret_cast<const char*>(one_long.data()), sizeof one_long);
        }
        write_file(folder / "a.tif", bytes.append(4, '\0'));
        return refusal(folder / "a.tif");
    };
    EXPECT_THAT(tiled(16, 32'000), HasSubstr("far larger than its image"));
    EXPECT_THAT(tiled(16'000, 16'000), HasSubstr("250 megapixels"));
}

TEST_F(Images, AreNotTakenForTheVideosBesideThem) {
    write_file(folder / "GX010001.MP4", "");
    EXPECT_THAT(refusal(folder), HasSubstr("no images, but a video (GX010001.MP4)"));
    write_file(folder / "GX020001.MP4", "");
    cv::imwrite(folder / "thumbnail.jpg", flag());
    EXPECT_THAT(Reading(folder, {.loop = true}, {}, 3).warnings, ElementsAre(HasSubstr("also holds 2 videos")));
}

RC_GTEST_PROP(NaturalOrder, IsAStrictTotalOrder, ()) {
    const auto name = rc::gen::resize(5, rc::gen::container<std::string>(rc::gen::elementOf(std::string("0019aAb._"))));
    const std::string a = *name;
    const std::string b = *name;
    const std::string c = *name;
    RC_ASSERT(naturally_before(a, b) + naturally_before(b, a) == (a != b));
    if (naturally_before(a, b) && naturally_before(b, c)) RC_ASSERT(naturally_before(a, c));
}

TEST_F(Images, KeepTheirExactValuesAtEveryDepthAndWidth) {
    for (const char* name : {"a.png", "a.tif"}) {
        for (const int channels : {1, 3, 4}) {
            for (const int bits : {8, 10, 12, 14, 16}) {
                const double white = (1 << bits) - 1;
                const cv::Mat stored = noise(bits == 8 ? CV_8UC(channels) : CV_16UC(channels), white, {bits * 6, 9});
                cv::imwrite(folder / name, stored);
                cv::Mat expected;
                stored.convertTo(expected, CV_8U, 255 / white);
                if (channels == 4) cv::cvtColor(expected, expected, cv::COLOR_BGRA2BGR);
                EXPECT_EQ(mean_difference(Reading(folder / name).images.at(0), expected), 0)
                    << name << ", " << channels << " channels of " << bits << " bits";
            }
        }
    }
}

TEST_F(Images, OfTwelveBitsShareOneScaleFromTheFirstDarkFrame) {
    for (int i = 0; i < 30; ++i) {
        cv::imwrite(folder / fmt::format("{}.png", i), cv::Mat(8, 8, CV_16U, cv::Scalar(i < 20 ? 160 : 4095)));
    }
    const Reading reading(folder);
    EXPECT_EQ(cv::mean(reading.images.front())[0], 10);
    EXPECT_EQ(cv::mean(reading.images.back())[0], 255);
}

TEST_F(Images, MayChangeSizeAndKind) {
    cv::imwrite(folder / "1.jpg", flag());
    cv::imwrite(folder / "2.jpg", flag({131, 77}));
    cv::imwrite(folder / "3.jpg", cv::Mat(1, 1, CV_8U, cv::Scalar(90)));
    cv::imwrite(folder / "4.png", flag());
    fs::rename(folder / "4.png", folder / "4.jpg");
    cv::imwrite(folder / "5.tif", cv::Mat(5, 7, CV_32F, cv::Scalar(0.2)));
    const Reading reading(folder);
    ASSERT_EQ(reading.images.size(), 5);
    EXPECT_LT(mean_difference(reading.images[0], flag()), 3);
    EXPECT_LT(mean_difference(reading.images[1], flag({131, 77})), 3);
    EXPECT_EQ(mean_difference(reading.images[2], cv::Mat(1, 1, CV_8U, cv::Scalar(90))), 0);
    EXPECT_EQ(mean_difference(reading.images[3], flag()), 0);
    EXPECT_EQ(mean_difference(reading.images[4], cv::Mat(5, 7, CV_8U, cv::Scalar(51))), 0);
}

/// A tiled BigTIFF with its colours in planes, and the other byte order.
void write_unusual_tiff(const fs::path& file, const cv::Mat& bgr, int orientation) {
    TIFF* tiff = TIFFOpen(file.c_str(), "w8b");
    for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, bgr.cols},
                                     {TIFFTAG_IMAGELENGTH, bgr.rows},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_SAMPLESPERPIXEL, 3},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                     {TIFFTAG_TILEWIDTH, 48},
                                     {TIFFTAG_TILELENGTH, 32},
                                     {TIFFTAG_ORIENTATION, orientation}}) {
        TIFFSetField(tiff, tag, value);
    }
    cv::Mat padded;
    cv::copyMakeBorder(bgr, padded, 0, 32, 0, 48, cv::BORDER_CONSTANT);
    for (int channel = 0; channel < 3; ++channel) {
        for (int y = 0; y < bgr.rows; y += 32) {
            for (int x = 0; x < bgr.cols; x += 48) {
                cv::Mat tile;
                cv::extractChannel(padded(cv::Rect(x, y, 48, 32)), tile, 2 - channel);
                TIFFWriteTile(tiff, tile.data, x, y, 0, channel);
            }
        }
    }
    TIFFClose(tiff);
}

TEST_F(Images, ComeOutUprightInAllEightOrientations) {
    using namespace std::string_literals;
    cv::imwrite(folder / "plain.jpg", flag());
    for (char tag = 1; tag <= 8; ++tag) {
        const std::string exif =
            "\xff\xe1\0\x22"s + "Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + tag + "\0\0\0\0\0\0"s;
        write_file(folder / "a.jpg", read_file(folder / "plain.jpg").insert(2, exif));
        write_unusual_tiff(folder / "a.tif", flag(), tag);
        const cv::Mat upright = cv::imread(folder / "a.jpg");
        ASSERT_EQ(upright.rows, tag < 5 ? 48 : 64);
        EXPECT_LT(mean_difference(Reading(folder / "a.jpg").images.at(0), upright), 3) << +tag;
        EXPECT_LT(mean_difference(Reading(folder / "a.tif").images.at(0), upright), 3) << +tag;
    }
}

TEST_F(Images, ThatAreCorruptAreSkippedCountedAndNamed) {
    for (const char* name : {"1.jpg", "2.png", "3.jpg", "4.png", "5.tif", "9.png"}) {
        cv::imwrite(folder / name, noise(CV_8UC3, 255, {160, 120}));
    }
    cv::imwrite(folder / "6.jpg", noise(CV_8UC3, 255, {160, 120}), {cv::IMWRITE_JPEG_PROGRESSIVE, 1});
    for (const char* name : {"3.jpg", "4.png", "5.tif", "6.jpg"}) {
        fs::resize_file(folder / name, fs::file_size(folder / name) * 6 / 10);
    }
    write_file(folder / "1.jpg", "");
    write_file(folder / "7.png", "no picture");
    fs::create_symlink(folder / "gone", folder / "8.png");

    const Reading reading(folder);
    EXPECT_THAT(reading.sources, ElementsAre("2.png", "9.png"));
    EXPECT_THAT(reading.times, ElementsAre(0, 7000 * ms));
    EXPECT_EQ(reading.corrupt, 7);
    EXPECT_THAT(reading.warnings.at(1), HasSubstr("3.jpg"));
}

TEST_F(Video, ThatIsMissingEmptyOrUnreadableIsAnErrorThatNamesIt) {
    EXPECT_THAT(refusal(folder), HasSubstr("no JPEG, PNG or TIFF"));
    EXPECT_THAT(refusal(folder / "dive.mp4"), AllOf(HasSubstr("dive.mp4"), HasSubstr("No such file")));
    write_file(folder / "dive.mp4", "");
    EXPECT_THAT(refusal(folder / "dive.mp4"), HasSubstr("empty"));
    write_file(folder / "dive.mp4", read_file(numbered("whole.mp4")).substr(0, 900));
    EXPECT_THAT(refusal(folder / "dive.mp4"), HasSubstr("never finished"));
    write_file(folder / "log.txt", std::string(5000, 'x'));
    EXPECT_THAT(refusal(folder / "log.txt"), HasSubstr("video"));
    write_file(folder / "1.png", "no picture");
    EXPECT_THAT(refusal(folder, {.loop = true}), HasSubstr("no frame is readable"));
    EXPECT_THAT(refusal(folder / "whole.mp4", {.first = 40}), HasSubstr("ends before frame 40"));
    EXPECT_THAT(refusal(folder / "whole.mp4", {}, {.options = "colour=red"}), HasSubstr("no option \"colour\""));
    EXPECT_THAT(refusal("rstp://diver:secret@127.0.0.1/a"), HasSubstr("rstp://127.0.0.1/a: its scheme is unknown"));
}

TEST_F(Video, GivesEveryFrameWithEvenTimesToTheVeryLast) {
    numbered("a.mp4");
    for (const std::string name : {"b.mkv", "b.ts", "b.avi", "b.h264"}) {
        const fs::path file = ffmpeg("-i a.mp4 -c copy", name);
        for (const int threads : {1, 3}) {
            const Reading reading(file, {}, {.threads = threads});
            ASSERT_EQ(reading.numbers(), count_up(0, 40)) << name;
            EXPECT_EQ(reading.sources.back(), name);
            for (int i = 0; i < 40; ++i) ASSERT_EQ(reading.times[i], i * 40 * ms) << name << ", frame " << i;
        }
        EXPECT_THAT(Reading(file, {.first = 23, .count = 2}).numbers(), ElementsAre(23, 24)) << name;
    }
}

TEST_F(Video, StartsAtAnyFrameStridesAndLoops) {
    const fs::path file =
        numbered("a.mp4", "-c:v libx264 -crf 10 -x264-params keyint=8:bframes=3:b-adapt=0:open-gop=1");
    for (int first = 0; first < 40; ++first) {
        EXPECT_EQ(Reading(file, {.first = static_cast<std::uint64_t>(first)}).numbers(), count_up(first, 40 - first));
    }
    const Reading reading(file, {.first = 31, .stride = 4, .loop = true}, {}, 5);
    EXPECT_THAT(reading.numbers(), ElementsAre(31, 35, 39, 31, 35));
    EXPECT_THAT(reading.times, ElementsAre(0, 160 * ms, 320 * ms, 480 * ms, 640 * ms));
    EXPECT_EQ(reading.retimed, 0);
}

TEST_F(Video, WhoseTimesRunBackwardsIsMendedAndCounted) {
    const std::string part = read_file(numbered("part.ts"));
    write_file(folder / "joined.ts", part + part);
    const Reading reading(folder / "joined.ts");
    EXPECT_GE(reading.images.size(), 79);
    EXPECT_LE(reading.times.back(), 3200 * ms);
    EXPECT_GE(reading.retimed, 1);
}

RC_GTEST_PROP(Timeline, RisesStrictlyFromZeroWhateverIsClaimed, (const std::vector<std::int64_t>& claims)) {
    Timeline timeline;
    std::int64_t last = timeline.place(std::nullopt, 0);
    RC_ASSERT(last == 0);
    for (const std::int64_t claim : claims) {
        const std::int64_t time = timeline.place(claim % 5 == 0 ? std::nullopt : std::optional(claim), 0);
        RC_ASSERT(std::exchange(last, time) < time);
    }
}

TEST_F(Video, FromARotatedCameraComesOutUpright) {
    cv::imwrite(folder / "flag.png", flag());
    const std::string plain = read_file(ffmpeg("-i flag.png -pix_fmt yuv420p -crf 5", "plain.mp4"));
    const std::size_t matrix = plain.find("tkhd") + 44;
    for (const auto& [cosine, sine, rotation] : {std::tuple{0, 1, cv::ROTATE_90_CLOCKWISE},
                                                 {-1, 0, cv::ROTATE_180},
                                                 {0, -1, cv::ROTATE_90_COUNTERCLOCKWISE}}) {
        std::string turned = plain;
        for (const auto& [cell, value] : {std::pair{0, cosine}, {1, sine}, {3, -sine}, {4, cosine}}) {
            turned[matrix + 4 * cell] = static_cast<char>(value >> 8);  // Big-endian 16.16.
            turned[matrix + 4 * cell + 1] = static_cast<char>(value);
        }
        write_file(folder / "turned.mp4", turned);
        cv::Mat upright;
        cv::rotate(flag(), upright, rotation);
        EXPECT_LT(mean_difference(Reading(folder / "turned.mp4").images.at(0), upright), 3) << rotation;
    }
}

TEST_F(Video, KeepsItsColoursInEveryRangeAndMatrix) {
    cv::imwrite(folder / "flag.png", flag());
    for (const char* coding : {"out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p",
                               "out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuvj420p",
                               "out_range=pc -color_range pc -pix_fmt yuv420p10le"}) {
        const fs::path file = ffmpeg(fmt::format("-y -i flag.png -crf 5 -vf scale={}", coding), "a.mp4");
        EXPECT_LT(mean_difference(Reading(file).images.at(0), flag()), 3) << coding;
    }
}

TEST_F(Video, ThatIsDamagedSkipsAndCountsAFewFrames) {
    for (const char* codec : {"libx264", "mjpeg"}) {
        const std::string arguments = fmt::format("-y -f lavfi -i testsrc2=s=128x96:d=2 -g 10 -c:v {}", codec);
        std::string bytes = read_file(ffmpeg(arguments, "a.mp4"));
        std::generate_n(&bytes[bytes.size() / 2], bytes.size() / 25, std::mt19937(1));
        write_file(folder / "a.mp4", bytes);

        const Reading reading(folder / "a.mp4");
        EXPECT_THAT(reading.corrupt, AllOf(::testing::Gt(0), ::testing::Lt(8))) << codec;
        EXPECT_EQ(reading.images.size() + reading.corrupt, 50) << codec;
        EXPECT_EQ(reading.missing, 0) << codec;
        EXPECT_EQ(reading.times.back(), 49 * 40 * ms) << codec;
    }
}

TEST_F(Video, ThatLostAStretchCountsItsMissingFrames) {
    const fs::path file = ffmpeg("-f lavfi -i testsrc2=s=128x96:d=2 -g 5 -cluster_time_limit 200", "a.mkv");
    std::string bytes = read_file(file);
    std::fill_n(&bytes[bytes.size() / 2], bytes.size() / 8, '\0');
    write_file(file, bytes);
    const Reading reading(file);
    EXPECT_GT(reading.missing, 0);
    EXPECT_EQ(reading.images.size() + reading.corrupt + reading.missing, 50);
}

TEST_F(Video, ThatIsCutShortSaysSo) {
    for (const char* name : {"a.mp4", "a.mkv", "a.avi"}) {
        // Its sound goes on after its pictures.
        const fs::path file =
            ffmpeg("-f lavfi -i testsrc2=s=128x96:d=2 -f lavfi -i anullsrc=d=2.5 -movflags faststart", name);
        EXPECT_THAT(Reading(file).warnings, ::testing::IsEmpty()) << name;
        fs::resize_file(file, fs::file_size(file) * 6 / 10);
        const Reading reading(file);
        EXPECT_GT(reading.images.size(), 10);
        // Matroska states only the length of its longest stream.
        EXPECT_NEAR(reading.images.size() + reading.corrupt, 50, file.extension() == ".mkv" ? 15 : 0) << name;
        EXPECT_THAT(reading.warnings, ::testing::Contains(HasSubstr("cut short"))) << name;
    }
}

TEST_F(Video, WhoseFrameRateChangesKeepsItsTimesAndMissesNothing) {
    const Reading reading(numbered(
        "a.mp4", "-vf 'settb=1/600,setpts=if(lt(N\\,20)\\,10*N\\,25*N-300)' -vsync vfr -enc_time_base 1:600 -crf 10"));
    ASSERT_EQ(reading.numbers(), count_up(0, 40));
    EXPECT_EQ(reading.times[6], 100 * ms);
    EXPECT_EQ(reading.times[32] - reading.times[20], 500 * ms);
    EXPECT_EQ(reading.missing, 0);
}

TEST_F(Video, WithOblongPixelsComesOutInItsTrueShape) {
    cv::imwrite(folder / "flag.png", flag());
    const Reading reading(ffmpeg("-i flag.png -vf scale=48:48 -aspect 4:3 -pix_fmt yuv420p -crf 1", "a.mp4"));
    ASSERT_EQ(reading.images.at(0).size(), flag().size());
    EXPECT_LT(mean_difference(reading.images[0], flag()), 8);
}

TEST_F(Video, ThatIsLongLeavesMemoryFlat) {
    Footage footage(Address(ffmpeg("-f lavfi -i testsrc2=s=32x32:d=200 -preset ultrafast", "a.mp4").native()), {}, {});
    cv::Mat image;
    std::size_t early = 0;
    for (int i = 0; i < 5000; ++i) {
        ASSERT_TRUE(footage.read([&](cv::Size size, int type) { return image = cv::Mat(size, type); }));
        if (i == 500) early = mallinfo2().uordblks;
    }
    EXPECT_LT(mallinfo2().uordblks, early + 50'000);
}

TEST_F(Video, OfARealReefIsReadWhole) {
    WRASSE_NEEDS_DATA();
    Harness node{"video.source"};
    node.set("uri", (testing::data_folder() / "reef/demo_input.mp4").string()).set("first", 290).produce().stop();
    EXPECT_EQ(as_mat(node.last<Image>("image")).size(), cv::Size(1280, 720));
    EXPECT_EQ(node.times("image").back(), 300'300us);  // Nine intervals at 29.97 Hz.
    EXPECT_EQ(node.metrics().at("corrupt_frames"), 0);
}

TEST_F(Writer, KeepsColoursShapesAndUnevenTimes) {
    for (const char* name : {"a.mp4", "a.mkv", "a.MOV"}) {
        Encoder encoder(folder / name, 10);
        encoder.write(flag({63, 47}), 1000 * ms);
        encoder.write(flag(), 1040 * ms);
        encoder.write(cv::Mat(30, 30, CV_8U, cv::Scalar(240)), 3000 * ms);
        encoder.finish();
        const Reading reading(folder / name);
        ASSERT_THAT(reading.times, ElementsAre(0, 40 * ms, 2000 * ms)) << name;
        EXPECT_LT(mean_difference(reading.images[1], flag()), 4);
        cv::Mat square_between_bars = cv::Mat::zeros(48, 64, CV_8UC3);
        square_between_bars.colRange(8, 56) = cv::Scalar::all(240);
        EXPECT_LT(mean_difference(reading.images[2], square_between_bars), 3);
    }
}

TEST_F(Writer, LeavesAPlayableFileIfItIsNeverFinished) {
    Encoder encoder(folder / "a.mp4", 20);
    for (int i = 0; i < 200; ++i) encoder.write(flag(), i * 40 * ms);
    EXPECT_GE(Reading(folder / "a.mp4").images.size(), 150);
}

TEST_F(Writer, OverwritesNothing) {
    write_file(folder / "dive.mp4", "the only copy");
    Encoder second(folder / "dive.mp4", 20);
    Encoder third(folder / "dive.mp4", 20);
    second.write(flag(), 0);
    second.finish();
    third.finish();
    EXPECT_EQ(third.file(), folder / "dive-3.mp4");
    EXPECT_EQ(Reading(folder / "dive-2.mp4").images.size(), 1);
    EXPECT_EQ(read_file(folder / "dive.mp4"), "the only copy");
}

TEST_F(Images, AreSentWithConsecutiveNumbersAndTheirNames) {
    cv::imwrite(folder / "1.png", flag());
    write_file(folder / "2.png", "no picture");
    cv::imwrite(folder / "3.png", noise(CV_8U, 255));
    Harness node{"video.source"};
    node.set("uri", folder.string()).set("fps", 2.0).produce().stop();

    EXPECT_EQ(node.pace(), WRASSE_COMPUTED);
    EXPECT_THAT(node.times("image"), ElementsAre(0s, 1s));
    EXPECT_EQ(node.times("frame"), node.times("image"));
    EXPECT_EQ(node.last<Frame>("frame").index, 1);
    EXPECT_EQ(node.last<Frame>("frame").source.view(), "3.png");
    EXPECT_EQ(mean_difference(as_mat(node.sent<Image>("image")[0]), flag()), 0);
    EXPECT_EQ(mean_difference(as_mat(node.last<Image>("image")), noise(CV_8U, 255)), 0);
    EXPECT_EQ(node.metrics().at("corrupt_frames"), 1);
    EXPECT_THAT(node.warnings(), ElementsAre(HasSubstr("2.png")));
}

Image message(const cv::Mat& pixels) {
    return as_image(Array<std::uint8_t>{std::span{pixels.datastart, pixels.dataend}}, pixels.size(), pixels.channels());
}

TEST(Resize, KeepsTheShapeAndAveragesWhatItShrinks) {
    cv::Mat stripes;
    cv::repeat(cv::Mat_<std::uint8_t>({1, 3}, {0, 0, 240}), 30, 20, stripes);
    Harness node{"video.resize"};
    node.set("width", 20).feed("image", message(stripes));
    EXPECT_EQ(mean_difference(as_mat(node.last<Image>("image")), cv::Mat(10, 20, CV_8U, cv::Scalar(80))), 0);

    const Image small = message(flag({20, 16}));
    EXPECT_EQ(node.feed("image", small, 1s).last<Image>("image").data.data(), small.data.data());
    EXPECT_THROW(Harness{"video.resize"}.start(), std::runtime_error);
}

TEST_F(Writer, PutsItsVideoInTheRunsFolder) {
    Harness node{"video.writer"};
    node.feed("image", message(flag()), 0ms).feed("image", message(flag()), 50ms).stop();
    EXPECT_THAT(Reading(node.folder() / "video.mp4").times, ElementsAre(0, 50 * ms));
    EXPECT_THROW(Harness{"video.writer"}.set("file", "dive.gif").start(), std::runtime_error);
}

}  // namespace
}  // namespace wrasse::video
