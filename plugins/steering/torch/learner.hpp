/// The paper's loss, its gradient, and Adam. This header needs none of LibTorch's.
#pragma once

#include "model/backend.hpp"

#include <memory>

namespace wrasse::steering {

/// The weights of the loss's terms, from Table I.
struct Objective {
    double regularisation = 1e-5;  ///< Lambda 1
    double entropy = 0.1;          ///< Lambda 2
    double smoothing = 0.1;        ///< The share of a label that is spread evenly over all classes
};

struct Batch {
    std::vector<float> input{};           ///< The images, each as normalise() writes it
    std::vector<float> uniforms{};        ///< For each image, mask_size() draws from between 0 and 1
    std::vector<std::int64_t> classes{};  ///< For each image, the index of its yaw and that of its pitch
};

[[gnu::visibility("default")]] bool has_cuda();

/// A step is backward() and accumulate() for each part of a batch, then update(). On the processor every call works on
/// its own thread alone; predict() and backward() may run beside each other and beside one accumulate().
class [[gnu::visibility("default")]] Learner {
public:
    struct Gradient;
    struct Pass {
        std::vector<Logits> logits{};
        std::shared_ptr<const Gradient> gradient{};
    };

    /// `moments` are none, or what moments() gave for this architecture.
    Learner(const Model& model, const Objective& objective, bool cuda, const Tensors& moments = {});
    ~Learner();

    /// As in use: with dropout on, and batch norm's running statistics.
    std::vector<Logits> predict(const Batch& batch) const;
    /// Batch norm takes its statistics from this part alone.
    Pass backward(const Batch& batch) const;
    void accumulate(const Pass& pass);
    /// `step` counts from 1.
    void update(double learning_rate, std::int64_t step);

    Model model() const;
    Tensors moments() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace wrasse::steering
