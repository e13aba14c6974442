/// Runs a user's own TorchScript model.
#include "network.hpp"

#include <ATen/ops/cat.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/serialization/import.h>

namespace wrasse::steering {
namespace {

at::Tensor scores_of(const c10::IValue& result) {
    if (result.isTensor() && result.toTensor().numel() == 2 * class_count) return result.toTensor();
    const auto is_head = [](const c10::IValue& head) {
        return head.isTensor() && head.toTensor().numel() == class_count;
    };
    if (result.isTuple()) {
        const auto& heads = result.toTupleRef().elements();
        if (heads.size() == 2 && is_head(heads[0]) && is_head(heads[1])) {
            return at::cat({heads[0].toTensor().flatten(), heads[1].toTensor().flatten()});
        }
    }
    throw std::runtime_error{"it must give 14 logits, yaw's and then pitch's, as one tensor or as a tuple of two"};
}

class TorchScriptBackend : public Backend {
public:
    TorchScriptBackend(std::string path, Extent extent, bool cuda)
        : path_(std::move(path)), extent_(extent), device_(choose_device(cuda)) {
        explaining("load", [&] { module_ = torch::jit::load(path_, device_); });
        // In training mode batch norm would learn from each frame.
        module_.eval();
    }

    void run(std::span<const float> input, std::span<const float> /*masks*/, std::span<Logits> logits) override {
        explaining("run", [&] {
            const c10::InferenceMode no_gradients;
            for (Logits& sample : logits) {
                // A copy, which the module may overwrite.
                const at::Tensor image = images_to_device(input, extent_, device_).clone(at::MemoryFormat::Contiguous);
                copy_logits(scores_of(module_.forward({image})), {&sample, 1});
            }
        });
    }

private:
    void explaining(const std::string& verb, const std::function<void()>& work) const {
        const auto fault = [&](const char* cause) {
            return std::runtime_error{"cannot " + verb + " the TorchScript model '" + path_ + "': " + cause};
        };
        try {
            work_alone();
            work();
        } catch (const c10::Error& error) {
            throw fault(error.what_without_backtrace());
        } catch (const std::exception& error) {
            throw fault(error.what());
        }
    }

    std::string path_;
    Extent extent_;
    at::Device device_;
    torch::jit::Module module_;
};

}  // namespace
}  // namespace wrasse::steering

wrasse::steering::Backend* wrasse_torchscript_backend(const char* path, int width, int height, bool cuda) {
    return new wrasse::steering::TorchScriptBackend{path, {3, height, width}, cuda};
}
