/// ROS 1 bags and MCAP files, as far as upright images and readings.
#include "fuzzer.hpp"

#include "video/dive/sensor_topic.hpp"
#include "video/image_topic.hpp"
#include "video/timeline.hpp"

namespace wrasse::fuzz {

static void read_bag(std::string_view bytes) {
    const video::ReadContext context;
    const video::Address address{as_file(bytes, "input.bag").native()};
    for (video::SensorTopic depths{{address.location}, "/depth", video::Feed::depth}; depths.next();) continue;
    video::ImageTopic topic{address, context, bytes.size() % 3};
    video::Converter converter;
    video::Timeline timeline;
    for (int frames = 0; const auto picture = topic.next(); topic.skip(bytes.size() / 3 % 2)) {
        insist(++frames <= std::ssize(bytes) * 1000, "a bag ends");
        // A few bytes can claim millions of pixels, whose conversion would take all the fuzzer's time.
        if (!picture->pixels || picture->pixels->width * picture->pixels->height > 100'000) continue;
        converter.convert(*picture, [](cv::Size size, int type) { return cv::Mat{size, type}; });
        timeline.place(picture->time, picture->period);
    }
}

Fuzzer bag_fuzzer() {
    av_log_set_level(AV_LOG_QUIET);
    return {read_bag, tiny_bags(),
            "mono8 mono16 16UC1 16UC3 8UC4 bgr8 rgb16 rgba16 bayer_gbrg16 bayer_bggr8 yuyv yuv422_yuy2 compressedDepth "
            "none lz4 bz2 zstd ros1 cdr P6 BM"};
}

}  // namespace wrasse::fuzz
