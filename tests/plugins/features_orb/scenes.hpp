/// Images with corners in them, for the tests and benchmarks of ORB words.
#pragma once

#include "support/files.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

namespace wrasse::testing {

/// Grey blotches of several sizes.
inline cv::Mat rubble(cv::Size size, std::uint64_t seed) {
    cv::RNG random(seed);
    cv::Mat image = cv::Mat::zeros(size, CV_8U);
    for (const int grain : {2, 5, 13}) {
        cv::Mat layer(size / grain + cv::Size(1, 1), CV_8U);
        random.fill(layer, cv::RNG::UNIFORM, 0, 86);
        cv::resize(layer, layer, size);
        image += layer;
    }
    return image;
}

/// Writes a grey or BGR image uncompressed, as PGM or PPM.
inline void write_image(const std::filesystem::path& file, const cv::Mat& image) {
    cv::Mat pixels = image.clone();
    if (image.channels() == 3) cv::cvtColor(image, pixels, cv::COLOR_BGR2RGB);
    write_file(file, fmt::format("P{} {} {} 255\n", image.channels() == 3 ? 6 : 5, image.cols, image.rows) +
                         std::string(pixels.datastart, pixels.dataend));
}

struct Scene {
    std::string name;
    std::vector<cv::Mat> frames;  ///< 640 x 480, grey or BGR.
};

inline const std::vector<std::string> all_footage{"reef/demo_input.mp4", "reef/reef_clip.mp4", "wreck/frames",
                                                  "coral/images"};

/// At most `count` frames, `stride` apart, of real footage. The program must link the video plugin.
inline Scene real_scene(const std::string& name, int count, int stride) {
    Scene scene{name, {}};
    Harness source{"video.source"};
    source.set("uri", (data_folder() / name).string()).set("stride", stride).set("count", count);
    while (!source.finished()) {
        for (const Image& image : source.clear().produce(1).sent<Image>("image")) {
            cv::resize(as_mat(image), scene.frames.emplace_back(), {640, 480}, 0, 0, cv::INTER_AREA);
        }
    }
    return scene;
}

/// The real scenes named, or a generated one where there is no footage.
inline std::vector<Scene> scenes(const std::vector<std::string>& names, int count, int stride) {
    std::vector<Scene> found;
    if (std::filesystem::exists(data_folder())) {
        for (const std::string& name : names) found.push_back(real_scene(name, count, stride));
    } else {
        found.push_back({"generated (WRASSE_TEST_DATA has no footage)", {}});
        for (int seed = 1; seed <= count; ++seed) found[0].frames.push_back(rubble({640, 480}, seed));
    }
    return found;
}

inline cv::Mat grey_of(const cv::Mat& image) {
    if (image.channels() == 1) return image;
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

}  // namespace wrasse::testing
