#include <wrasse/messages/opencv.hpp>
#include <wrasse/node.hpp>

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "canvas.hpp"
#include "encoder.hpp"
#include "footage.hpp"

namespace wrasse::video {

struct VideoSource : Source {
    Output<Image> image{this, "image", "Each frame, upright, as mono8 or bgr8"};
    Output<Frame> frame{this, "frame", "The number of that frame and the name of its file"};
    Param<Path> uri{this, "uri", required,
                    "A video, an image, a folder of images, a recording or ROS bag (dive.mcap, dive.bag#/topic), "
                    "a camera (/dev/video0), an .sdp file, or an rtsp, rtp, udp, tcp or http address"};
    Param<std::string> topic{this, "topic", "",
                             "Of a recording or bag; by default its camera, or its only image topic"};
    Param<double> fps{this, "fps", 1.0, between(1e-4, 1e6), "Images a second in a folder; videos keep their own times"};
    Param<std::uint32_t> first{this, "first", 0, "Frames to pass over at the start"};
    Param<std::uint32_t> count{this, "count", 0, "The most frames to send in one pass; 0 for all"};
    Param<std::uint32_t> stride{this, "stride", 1, between(1, 100'000), "Send one frame in this many"};
    Param<bool> loop{this, "loop", false, "Begin again at the end, for ever"};
    Param<double> timeout{this, "timeout_s", 5.0, above(0), "Silence after which a stream or camera is opened again"};
    Param<double> give_up{this, "give_up_s", 0.0, at_least(0), "Fail when a stream stays lost this long; 0 for never"};
    Param<std::string> options{this, "options", "", "For FFmpeg, such as video_size=1280x720,input_format=mjpeg"};
    Param<int> threads{this, "threads", 1, between(1, 16),
                       "For decoding, within the run's budget. With several, damaged frames may go uncounted"};

    std::optional<Footage> footage;
    bool is_live = false;
    std::uint64_t index = 0;
    Time last_sent{-1};
    Time last_claimed{-1};

    void check() const override {
        if (uri->empty()) throw std::invalid_argument{"'uri' is empty; name a video, a folder, a camera or a stream"};
    }

    Pace pace() const override {
        const Address address{uri->native()};
        if (address.is_live()) return Pace::live;
        return address.can_block() ? Pace::blocking : Pace::computed;
    }

    void start() override {
        ReadContext context{.stopping = [this] { return stopping(); },
                            .note = [this](const std::string& text) { note(text); },
                            .warn = [this](const std::string& text) { warn(text); },
                            .threads = std::min(*threads, thread_budget()),
                            .timeout = std::chrono::duration<double>{*timeout},
                            .options = *options};
        if (*give_up > 0) context.give_up.emplace(*give_up);
        is_live = pace() == Pace::live;
        footage.emplace(Address{uri->native(), *topic}, Selection{*first, *count, *stride, *loop, *fps},
                        std::move(context));
    }

    void produce() override {
        std::optional<Canvas> canvas;
        const auto shot = footage->read([&](cv::Size size, int type) {
            return canvas.emplace(allocate<std::uint8_t>(size.area() * CV_MAT_CN(type)), size, type).view;
        });
        if (!shot) return finish();

        const Time time = is_live ? arrival(Time{shot->time}) : Time{shot->time};
        image.send(canvas->finish(), time);
        frame.send({.index = index, .source = shot->source}, time);
        if (++index % 32 == 2) publish_progress(time);
    }

    void stop() override {
        publish_counts();
        footage.reset();
    }

    /// The stepped clock stands still while a frame is awaited, so there the stream's own intervals move time on.
    Time arrival(Time claimed) {
        const Time interval = claimed - std::exchange(last_claimed, claimed);
        const Time time = now();
        return last_sent = time > last_sent ? time : last_sent + interval;
    }

    void publish_progress(Time time) const {
        if (const auto length = footage->length()) {
            expect_end(
                from_seconds(to_seconds(time) * static_cast<double>(*length - 1) / static_cast<double>(index - 1)));
        }
        publish_counts();
    }

    void publish_counts() const {
        metric("frames", static_cast<double>(index));
        metric("corrupt_frames", static_cast<double>(footage->corrupt()));
        metric("missing_frames", static_cast<double>(footage->missing()));
        metric("retimed_frames", static_cast<double>(footage->retimed()));
        metric("reconnections", static_cast<double>(footage->reconnections()));
        if (const auto length = footage->topic_length()) metric("topic_frames", static_cast<double>(*length));
    }
};
WRASSE_NODE(VideoSource, "video.source",
            "Reads a video, a folder of images, a recording, a ROS bag, a camera or a network stream");

struct Resize : Node {
    Input<Image> input{this, "image", "Images of any size"};
    Output<Image> output{this, "image", "The same at the new size"};
    Param<int> width{this, "width", 0, between(0, 16'384), "In pixels; 0 to follow the height and keep the shape"};
    Param<int> height{this, "height", 0, between(0, 16'384), "In pixels; 0 to follow the width and keep the shape"};

    void check() const override {
        if (*width == 0 && *height == 0) throw std::invalid_argument{"set 'width', 'height' or both"};
    }

    void process() override {
        const cv::Mat source = as_mat(*input);
        if (source.empty()) return output.send(*input);
        const auto follow = [](int side, int given, int original) {
            return static_cast<int>(std::clamp(std::round(1.0 * side * given / original), 1.0, 16'384.0));
        };
        const cv::Size size{*width > 0 ? *width : follow(source.cols, *height, source.rows),
                            *height > 0 ? *height : follow(source.rows, *width, source.cols)};
        if (size == source.size()) return output.send(*input);

        Canvas canvas{allocate<std::uint8_t>(size.area() * source.channels()), size, source.type()};
        cv::resize(source, canvas.view, size, 0, 0,
                   size.area() < source.size().area() ? cv::INTER_AREA : cv::INTER_LINEAR);
        Image resized = canvas.finish();
        resized.header = input->header;
        output.send(resized);
    }
};
WRASSE_NODE(Resize, "video.resize", "Scales images to a width, a height or both");

struct Writer : Node {
    static constexpr Role role = Role::observer;

    Input<Image> image{this, "image", "The frames, whose times the video keeps"};
    Param<std::string> file{this, "file", "video.mp4", "A name in the run's folder that ends in .mp4, .mov or .mkv"};
    Param<int> crf{this, "crf", 20, between(1, 51), "H.264 rate factor: lower is better and larger"};

    std::optional<Encoder> encoder;

    void check() const override {
        if (!names_a_writable_video(*file)) throw std::invalid_argument{"'file' must end in .mp4, .mov or .mkv"};
    }
    void start() override {
        encoder.emplace(run_folder() / *file, *crf);
        if (encoder->file() != run_folder() / *file) {
            note(*file + " exists already; writing " + encoder->file().filename().string());
        }
    }
    void process() override {
        if (const cv::Mat pixels = as_mat(*image); !pixels.empty()) encoder->write(pixels, observed().count());
    }
    void stop() override { encoder->finish(); }
};
WRASSE_NODE(Writer, "video.writer", "Writes images to an H.264 video");

}  // namespace wrasse::video
