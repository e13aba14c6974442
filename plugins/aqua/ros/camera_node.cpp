#include "errand.hpp"
#include "ros_messages.hpp"

#include <wrasse/messages/opencv.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>
#include <ros/names.h>

#include <opencv2/imgproc.hpp>

#include <condition_variable>
#include <optional>

namespace wrasse::aqua {
namespace {

struct Encoding {
    std::string_view name;
    int bytes;  ///< In a pixel
    std::optional<cv::ColorConversionCodes> to_bgr;
};

// OpenCV names a Bayer pattern from its second row and column, and ROS from its first.
constexpr std::array<Encoding, 10> encodings{{{"mono8", 1, {}},
                                              {"bgr8", 3, {}},
                                              {"rgb8", 3, cv::COLOR_RGB2BGR},
                                              {"bgra8", 4, cv::COLOR_BGRA2BGR},
                                              {"rgba8", 4, cv::COLOR_RGBA2BGR},
                                              {"yuv422", 2, cv::COLOR_YUV2BGR_UYVY},
                                              {"bayer_rggb8", 1, cv::COLOR_BayerBG2BGR},
                                              {"bayer_bggr8", 1, cv::COLOR_BayerRG2BGR},
                                              {"bayer_gbrg8", 1, cv::COLOR_BayerGR2BGR},
                                              {"bayer_grbg8", 1, cv::COLOR_BayerGB2BGR}}};

/// Throws what is wrong with the image.
const Encoding& encoding_of(const msg::Image& image) {
    constexpr std::uint32_t max_side = 16'384;
    const auto* encoding = std::ranges::find(encodings, image.encoding, &Encoding::name);
    if (encoding == encodings.end()) {
        throw std::runtime_error{fmt::format("'{:.40}' is not 8-bit grey, colour, Bayer or yuv422", image.encoding)};
    }
    if (std::min(image.width, image.height) == 0 || std::max(image.width, image.height) > max_side ||
        image.step < image.width * encoding->bytes || image.data.size() < std::uint64_t{image.step} * image.height ||
        (encoding->bytes == 2 && image.width % 2 != 0)) {
        throw std::runtime_error{fmt::format("{} bytes, {} to a row, are no {} image of {} x {}", image.data.size(),
                                             image.step, image.encoding, image.width, image.height)};
    }
    return *encoding;
}

}  // namespace

/// Holds the newest image of a topic.
class ImageSlot {
public:
    void listen(const std::string& topic, ros::NodeHandle& handle, const std::stop_token& stop) {
        const ros::Subscriber subscriber =
            handle.subscribe(topic, 1, &ImageSlot::put, this, ros::TransportHints{}.tcpNoDelay());
        await_stop(stop);
    }

    msg::Image::ConstPtr take(Time patience) {
        std::unique_lock lock{mutex_};
        filled_.wait_for(lock, patience, [this] { return newest_ != nullptr; });
        return std::exchange(newest_, {});
    }

private:
    void put(const msg::Image::ConstPtr& image) {
        const std::scoped_lock lock{mutex_};
        newest_ = image;
        filled_.notify_one();
    }

    std::mutex mutex_;
    std::condition_variable filled_;
    msg::Image::ConstPtr newest_;
};

struct CameraNode : Source {
    static constexpr std::string_view scheme = "ros://";

    Output<Image> image{this, "image", "Each frame, as mono8 or bgr8, timed on arrival"};
    Output<Frame> frame{this, "frame", "The number of that frame, and its topic"};
    Param<std::string> uri{this, "uri", "ros://aqua/back_down/image_raw", "A topic of sensor_msgs/Image, after ros://"};
    Param<double> rate{this, "rate_hz", 10.0, between(0.01, 1000), "The most frames to send in a second"};

    std::shared_ptr<ImageSlot> slot = std::make_shared<ImageSlot>();
    std::optional<Errand> listening;
    Time due{};
    std::uint64_t frames = 0;
    std::uint64_t unreadable = 0;

    Pace pace() const override { return Pace::live; }

    void check() const override {
        if (!uri->starts_with(scheme)) {
            throw std::invalid_argument{
                "'uri' must name a topic, as in ros://aqua/back_down/image_raw; for a file, a device or a stream, add "
                "--swap camera=video.source"};
        }
        check_name("uri", topic());
    }

    void start() override { listening.emplace(std::bind_front(&ImageSlot::listen, slot, topic())); }

    void produce() override {
        const msg::Image::ConstPtr raw = slot->take(100ms);
        const Time time = now();
        if (!raw || time < due) return;
        // Half a period of slack lets through every frame of a camera that runs at just this rate.
        const Time period = from_seconds(1 / *rate);
        due = std::max(due, time - period / 2) + period;
        try {
            image.send(converted(*raw), time);
            frame.send({.index = frames++, .source = topic()}, time);
        } catch (const std::runtime_error& error) {
            // A failure would end the run, where the supervisor can bring the robot up.
            if (unreadable++ == 0) warn(fmt::format("images on {} are left out: {}", topic(), error.what()));
        }
    }

    void stop() override {
        listening.reset();
        metric("frames", static_cast<double>(frames));
        metric("corrupt_frames", static_cast<double>(unreadable));
        if (frames + unreadable == 0)
            warn(fmt::format("no image came on {}; set 'uri' to the camera's topic", topic()));
    }

private:
    std::string topic() const { return ros::names::clean("/" + uri->substr(scheme.size())); }

    Image converted(const msg::Image& raw) const {
        const Encoding& encoding = encoding_of(raw);
        const cv::Size size{static_cast<int>(raw.width), static_cast<int>(raw.height)};
        const cv::Mat source{size, CV_8UC(encoding.bytes), const_cast<std::uint8_t*>(raw.data.data()), raw.step};
        const int channel_count = encoding.to_bgr ? 3 : encoding.bytes;
        Buffer<std::uint8_t> pixels = allocate<std::uint8_t>(source.total() * channel_count);
        cv::Mat target{size, CV_8UC(channel_count), pixels.data()};
        if (encoding.to_bgr) {
            cv::cvtColor(source, target, *encoding.to_bgr);
        } else {
            source.copyTo(target);
        }
        return as_image(std::move(pixels), size, channel_count);
    }
};
WRASSE_NODE(CameraNode, "aqua.camera", "Reads one of a real Aqua's cameras from its ROS 1 topic");

}  // namespace wrasse::aqua
