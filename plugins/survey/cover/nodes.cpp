#include "common/replace_file.hpp"
#include "cover/classifier.hpp"
#include "cover/overlay.hpp"

#include <fmt/core.h>
#include <wrasse/messages/cover.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/node.hpp>

#include <opencv2/imgproc.hpp>

namespace wrasse::survey {

struct CoverNode : Node {
    static constexpr Role role = Role::observer;

    Input<Image> image{this, "image", "Images of any size"};
    Output<Cover> cover{this, "cover", "The share of each that is coral, and where"};
    Output<Image> overlay{this, "overlay", "Each image with red over its coral"};

    Param<Path> model{this, "model", Path{}, "A classifier from `wrasse train cover`. With none, nothing is sent"};
    Param<bool> simulated{this, "simulated", false,
                          "The images are the simulator's, so a classifier made there may judge them"};

    std::optional<Classifier> classify;
    std::size_t frames = 0, grey_frames = 0;
    double sum = 0;

    void start() override {
        if (model->empty()) return note("measures no coral without a `model`; `wrasse train cover` makes one");
        classify = Classifier::load(*model);
        if (classify->simulated && !*simulated) {
            throw std::runtime_error{
                fmt::format("'{}' has seen only the simulator, and knows nothing of real coral: make a classifier with "
                            "`wrasse train cover`, or set `simulated` if these images are simulated too",
                            model->string())};
        }
    }

    void process() override {
        if (!classify) return;
        const cv::Mat pixels = as_mat(*image);
        if (pixels.empty()) return;
        if (classify->describe.colour && is_grey(pixels)) {
            if (grey_frames++ == 0) warn("grey frames get no cover, because the classifier has learned from colour");
            return;
        }
        const cv::Mat1b map = (*classify)(pixels);
        const double coral = cv::mean(coral_pixels(map, map.size() * 8))[0] / 255;
        cover.send({coral, message_of(map)});
        if (overlay.connected()) overlay.send(message_of(coral_overlay(pixels, map)));
        ++frames;
        sum += coral;
    }

    void stop() override {
        if (frames > 0) metric("mean", sum / static_cast<double>(frames));
        if (grey_frames > 0) metric("grey_frames", static_cast<double>(grey_frames));
    }

private:
    Image message_of(const cv::Mat& pixels) const {
        Buffer<std::uint8_t> bytes = allocate<std::uint8_t>(pixels.total() * pixels.channels());
        pixels.copyTo(cv::Mat(pixels.size(), pixels.type(), bytes.data()));
        return as_image(std::move(bytes), pixels.size(), pixels.channels());
    }
};
WRASSE_NODE(CoverNode, "survey.cover", "Measures the share of each image that is coral");

struct ExamplesNode : Node {
    Matched<Image> image{this, "image", "A simulated camera's images"};
    Matched<Image> classes{this, "classes", "The true class of each pixel"};

    std::size_t frames = 0;

    void process() override {
        std::string name = fmt::format("{}{}-{:06}", simulated_prefix, node_path(), frames++);
        std::ranges::replace(name, '/', '-');
        save_netpbm(*image, run_folder() / "images", name);
        save_netpbm(*classes, run_folder() / "masks", name);
    }

private:
    static void save_netpbm(const Image& picture, const Path& folder, const std::string& name) {
        const bool colour = channels(picture) == 3;
        cv::Mat pixels = as_mat(picture).clone();
        if (pixels.empty()) throw std::runtime_error{"an image has no pixels"};
        if (colour) cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
        std::string bytes = fmt::format("P{} {} {} 255\n", colour ? 6 : 5, pixels.cols, pixels.rows);
        bytes.append(pixels.datastart, pixels.dataend);
        std::filesystem::create_directories(folder);
        common::replace_file(folder / (name + (colour ? ".ppm" : ".pgm")), bytes);
    }
};
WRASSE_NODE(ExamplesNode, "survey.examples", "Saves simulated images and their masks, for wrasse train cover");

}  // namespace wrasse::survey
