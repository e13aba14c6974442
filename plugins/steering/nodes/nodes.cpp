#include "libtorch.hpp"
#include "model/predictor.hpp"
#include "onnx.hpp"
#include "tuned/tuned_backend.hpp"

#include <fmt/core.h>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/node.hpp>

#include <cmath>
#include <optional>

namespace wrasse::steering {

/// The ports of both nodes, so that either can be swapped for the other.
struct SteeringNode : Node {
    Input<Image> image{this, "image", "The forward camera's images: grey or colour, of any size"};
    Output<Steering> steering{this, "steering", "The probability of each class of turn, and how unsure that is"};

    std::optional<Predictor> predictor;

    void process() override {
        // The masks depend on the image's time, and not on which frames came before or were dropped.
        const auto [yaw, pitch] = predictor->predict(as_mat(*image), seed() + observed().count());
        const auto share = [](float nats) { return std::min(nats / std::log(float{class_count}), 1.0F); };
        steering.send({.yaw = yaw.probabilities,
                       .pitch = pitch.probabilities,
                       .yaw_uncertainty = share(yaw.entropy),
                       .pitch_uncertainty = share(pitch.entropy),
                       .yaw_disagreement = share(yaw.mutual_information),
                       .pitch_disagreement = share(pitch.mutual_information)});
    }
};

struct CnnNode : SteeringNode {
    enum class Engine { automatic, onednn, libtorch, cuda };

    Param<Path> model{this, "model", required, "A safetensors file from `wrasse train`"};
    Param<int> samples{this, "samples", 4, between(1, 256), "Draws of the dropout masks for each image"};
    Param<bool> dropout{this, "dropout", true, "False runs once for each image, with the mean of the masks"};
    Param<Engine> backend{this, "backend", Engine::automatic, one_of({"auto", "onednn", "libtorch", "cuda"}),
                          "auto is the fastest on the processor; libtorch is the reference"};
    Param<std::string> precision{this, "precision", "auto", one_of({"auto", "fp32", "bf16", "int16"}),
                                 "Of the convolutions; auto is the fastest that keeps to the reference's classes"};

    bool uses_libtorch() const { return *backend == Engine::libtorch || *backend == Engine::cuda; }

    void check() const override {
        if (uses_libtorch() && *precision != "auto" && *precision != "fp32") {
            throw std::runtime_error{fmt::format("LibTorch runs in fp32; for {} set the backend to auto", *precision)};
        }
        if (*backend == Engine::onednn && *precision == "int16") {
            throw std::runtime_error{"oneDNN has no int16; set the backend to auto"};
        }
    }

    Precision chosen_precision(const Architecture& architecture) const {
        if (*precision != "auto")
            return static_cast<Precision>(std::ranges::find(precision_names, *precision) - precision_names.begin());
        const Precision best = best_precision(architecture);
        return *backend == Engine::onednn && best == Precision::int16 ? Precision::fp32 : best;
    }

    void start() override {
        const Model network = load_model(*model);
        if (uses_libtorch()) {
            predictor.emplace(network, libtorch_backend(network, *backend == Engine::cuda), *samples);
        } else {
            const Precision chosen = chosen_precision(network.architecture);
            predictor.emplace(network, tuned_backend(network, chosen), *samples);
            note(fmt::format("runs in {}", name(chosen)));
        }
        if (!*dropout) predictor->turn_dropout_off();
    }
};
WRASSE_NODE(CnnNode, "steering.cnn", "Chooses yaw and pitch from an image, with a ResNet-18 whose dropout stays on");

/// Makes logits of a model's probabilities.
class Logarithm final : public Backend {
public:
    explicit Logarithm(std::unique_ptr<Backend> model) : model_{std::move(model)} {}

    void run(std::span<const float> input, std::span<const float> masks, std::span<Logits> logits) override {
        model_->run(input, masks, logits);
        for (Logits& sample : logits) {
            for (auto* head : {&sample.yaw, &sample.pitch}) {
                if (std::ranges::min(*head) < 0) {
                    throw std::runtime_error{"the model gave a negative probability; set `gives` to logits"};
                }
                for (float& score : *head) score = std::log(score);
            }
        }
    }

private:
    std::unique_ptr<Backend> model_;
};

struct ExternalNode : SteeringNode {
    using Colours = std::vector<double>;

    Param<Path> model{this, "model", required, "ONNX if its name ends in .onnx, and otherwise TorchScript"};
    Param<int> width{this, "width", required, between(1, 4096), "Of the model's input, in pixels"};
    Param<int> height{this, "height", required, between(1, 4096), "Of the model's input, in pixels"};
    Param<Colours> mean{this, "mean", {0.485, 0.456, 0.406}, "Taken from red, green and blue, each 0 to 1"};
    Param<Colours> deviation{this, "std", {0.229, 0.224, 0.225}, above(0), "Then divides each of them"};
    Param<std::string> gives{this, "gives", "logits", one_of({"logits", "probabilities"}), "What its scores are"};
    Param<bool> cuda{this, "cuda", false, "Run TorchScript on the GPU"};

    bool is_onnx() const { return model->extension() == ".onnx"; }

    void check() const override {
        if (mean->size() != 3 || deviation->size() != 3) {
            throw std::runtime_error{"mean and std each need three numbers: red, green and blue"};
        }
        if (model->extension() == ".safetensors") throw std::runtime_error{"a safetensors model needs steering.cnn"};
        if (*cuda && is_onnx()) throw std::runtime_error{"ONNX runs on the processor only; for cuda, use TorchScript"};
    }

    void start() override {
        const cv::Size size{*width, *height};
        Normalisation normalisation;
        std::ranges::copy(*mean, normalisation.mean.begin());
        std::ranges::copy(*deviation, normalisation.deviation.begin());
        auto backend = is_onnx() ? onnx_backend(*model, size) : torchscript_backend(*model, size, *cuda);
        if (*gives == "probabilities") backend = std::make_unique<Logarithm>(std::move(backend));
        predictor.emplace(size, normalisation, std::move(backend), 1);
    }
};
WRASSE_NODE(ExternalNode, "steering.external", "Chooses yaw and pitch with your own TorchScript or ONNX model");

}  // namespace wrasse::steering
