#include "tuned/onednn.hpp"

#include "common/resnet/passes.hpp"
#include "tuned/onednn_version.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

// Of libgomp, which oneDNN is linked to whichever compiler builds us.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int count);

namespace wrasse::steering {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

/// oneDNN sizes its work by the calling thread's OpenMP setting, both when it plans and when it runs.
class OneThread {
public:
    OneThread() { omp_set_num_threads(1); }
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;
    ~OneThread() { omp_set_num_threads(before_); }

private:
    int before_ = omp_get_max_threads();
};

/// The epilogue is a pass of our own, over an output that is still in the cache. As post-ops, a mask followed by a
/// residual would rule out some of oneDNN's fast kernels, and which ones depends on its version and on the processor.
template <class T>
class OneDnnConvolution final : public Convolution<T> {
public:
    /// `weights` is laid out as the layer's.
    OneDnnConvolution(const FoldedLayer& layer, Type type, std::vector<T> weights) : out_{layer.convolved} {
        const OneThread alone;
        const auto activations = [&](Extent extent) {
            return dnnl::memory::desc{{1, extent.channels, extent.height, extent.width}, type, Layout::nhwc};
        };
        const dnnl::memory::dims filters{layer.out.channels, layer.in.channels, layer.kernel, layer.kernel};
        const dnnl::memory::dims strides(2, layer.stride);
        const dnnl::memory::dims padding(2, layer.kernel / 2);
        // oneDNN's own scratch memory belongs to the thread that planned, and a node moves between threads.
        dnnl::primitive_attr attributes;
        attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
        const auto plan =
            plan_convolution(engine_, attributes, activations(layer.in), dnnl::memory::desc{filters, type, Layout::any},
                             activations(layer.convolved), strides, padding, padding);
        convolution_ = dnnl::convolution_forward{plan};

        dnnl::memory plain{{filters, type, Layout::ohwi}, engine_, weights.data()};
        packed_.resize(plan.weights_desc().get_size());
        dnnl::memory packed{plan.weights_desc(), engine_, packed_.data()};
        dnnl::reorder{plain, packed}.execute(stream_, plain, packed);
        stream_.wait();
        arguments_ = {{DNNL_ARG_SRC, {plan.src_desc(), engine_, nullptr}},
                      {DNNL_ARG_DST, {plan.dst_desc(), engine_, nullptr}},
                      {DNNL_ARG_WEIGHTS, packed},
                      {DNNL_ARG_SCRATCHPAD, {plan.scratchpad_desc(), engine_}}};
    }

    void run(const T* in, const Epilogue<T>& epilogue, T* out) override {
        const OneThread alone;
        arguments_.at(DNNL_ARG_SRC).set_data_handle(const_cast<T*>(in));
        arguments_.at(DNNL_ARG_DST).set_data_handle(out);
        convolution_.execute(stream_, arguments_);
        stream_.wait();
        if (!epilogue.identity) finish(out, out_, epilogue, out);
    }

private:
    Extent out_;
    Aligned<std::byte> packed_;
    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    dnnl::convolution_forward convolution_;
    std::unordered_map<int, dnnl::memory> arguments_;
};

}  // namespace

Instructions instructions() {
    // Each set's bits include those of the sets that it extends.
    const auto has = [found = static_cast<unsigned>(dnnl::get_effective_cpu_isa())](dnnl::cpu_isa wanted) {
        return (found & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
    };
    return {.avx512 = has(dnnl::cpu_isa::avx512_core), .amx = has(dnnl::cpu_isa::avx512_core_amx)};
}

std::vector<Bf16> bf16_weights(const FoldedLayer& layer) {
    std::vector<Bf16> rounded(layer.weights.size());
    std::vector<int> taps(static_cast<std::size_t>(layer.kernel) * layer.kernel);
    const int count = static_cast<int>(taps.size());
    for (int to = 0; to < layer.out.channels; ++to) {
        for (int from = 0; from < layer.in.channels; ++from) {
            for (int tap = 0; tap < count; ++tap) taps[tap] = (to * count + tap) * layer.in.channels + from;
            // Each error is carried to the next smaller tap, which has finer steps.
            std::ranges::sort(taps, std::greater{}, [&](int at) { return std::abs(layer.weights[at]); });
            float carried = 0;
            for (const int at : taps) {
                const float wanted = layer.weights[at] + carried;
                const std::uint32_t bits = (std::bit_cast<std::uint32_t>(wanted) + 0x8000) >> 16;
                rounded[at] = static_cast<Bf16>(bits);
                carried = wanted - std::bit_cast<float>(bits << 16);
            }
        }
    }
    return rounded;
}

std::unique_ptr<Convolution<float>> fp32_convolution(const FoldedLayer& layer) {
    return std::make_unique<OneDnnConvolution<float>>(layer, Type::f32, layer.weights);
}

std::unique_ptr<Convolution<Bf16>> bf16_convolution(const FoldedLayer& layer) {
    return std::make_unique<OneDnnConvolution<Bf16>>(layer, Type::bf16, bf16_weights(layer));
}

}  // namespace wrasse::steering
