#include "onnx.hpp"

#include <fmt/format.h>
#include <opencv2/dnn.hpp>

#include <algorithm>
#include <stdexcept>

namespace wrasse::steering {
namespace {

class OnnxBackend final : public Backend {
public:
    OnnxBackend(const std::filesystem::path& path, cv::Size size)
        : size_{size}, net_{cv::dnn::readNetFromONNX(path.string())}, names_{net_.getUnconnectedOutLayersNames()} {
        if (names_.size() == 1) return;
        // OpenCV does not keep the outputs' order, so only their names can tell which is which.
        const auto named = [&](const char* head) {
            const auto mentions = [&](const std::string& name) { return name.find(head) != std::string::npos; };
            if (std::ranges::count_if(names_, mentions) == 1) return *std::ranges::find_if(names_, mentions);
            throw std::runtime_error{
                fmt::format("its outputs are named [{}]; name one 'yaw' and one 'pitch'", fmt::join(names_, ", "))};
        };
        names_ = {named("yaw"), named("pitch")};
    }

    void run(std::span<const float> input, std::span<const float> /*masks*/, std::span<Logits> logits) override {
        cv::dnn::blobFromImage(cv::Mat{size_, CV_32FC3, const_cast<float*>(input.data())}, planes_);
        net_.setInput(planes_);
        net_.forward(outputs_, names_);
        const std::size_t expected = std::size_t{2} * class_count / outputs_.size();
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (outputs_[i].total() == expected && outputs_[i].type() == CV_32F) continue;
            throw std::runtime_error{fmt::format("its output '{}' has {} numbers; it must have {} floats", names_[i],
                                                 outputs_[i].total(), expected)};
        }
        Logits scores;
        std::copy_n(outputs_.front().ptr<float>(), class_count, scores.yaw.begin());
        std::copy_n(outputs_.back().ptr<float>() + expected - class_count, class_count, scores.pitch.begin());
        std::ranges::fill(logits, scores);
    }

private:
    cv::Size size_;
    cv::dnn::Net net_;
    std::vector<std::string> names_;
    cv::Mat planes_;
    std::vector<cv::Mat> outputs_;
};

}  // namespace

std::unique_ptr<Backend> onnx_backend(const std::filesystem::path& path, cv::Size size) {
    const auto fault = [&](const std::string& cause) {
        return std::runtime_error{fmt::format("cannot use '{}' as an ONNX model of {}x{} images: {}", path.string(),
                                              size.width, size.height, cause)};
    };
    try {
        auto backend = std::make_unique<OnnxBackend>(path, size);
        // A trial, so that a wrong shape stops the run at its start.
        Logits trial;
        backend->run(std::vector<float>(std::size_t{3} * size.area()), {}, {&trial, 1});
        return backend;
    } catch (const cv::Exception& error) {
        throw fault(error.err);
    } catch (const std::runtime_error& error) {
        throw fault(error.what());
    }
}

}  // namespace wrasse::steering
