#include "tuned/onednn.hpp"

#include "tuned/onednn_version.hpp"
#include "tuned/passes.hpp"

#include <utility>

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

/// The convolution alone. As post-ops, a mask followed by a residual would rule out some of oneDNN's fast kernels,
/// and which ones depends on its version and on the processor.
class Primitive {
public:
    struct Types {
        Type in, weights, out;
    };

    /// `weights` is laid out as the layer's.
    Primitive(const FoldedLayer& layer, Types types, void* weights) {
        const OneThread alone;
        const auto activations = [](Extent extent, Type type) {
            return dnnl::memory::desc{{1, extent.channels, extent.height, extent.width}, type, Layout::nhwc};
        };
        const dnnl::memory::dims filters{layer.out.channels, layer.in.channels, layer.kernel, layer.kernel};
        const dnnl::memory::dims strides(2, layer.stride);
        const dnnl::memory::dims padding(2, layer.kernel / 2);
        // oneDNN's own scratch memory belongs to the thread that planned, and a node moves between threads.
        dnnl::primitive_attr attributes;
        attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
        const auto plan = plan_convolution(engine_, attributes, activations(layer.in, types.in),
                                           dnnl::memory::desc{filters, types.weights, Layout::any},
                                           activations(layer.convolved, types.out), strides, padding, padding);
        convolution_ = dnnl::convolution_forward{plan};

        dnnl::memory plain{{filters, types.weights, Layout::ohwi}, engine_, weights};
        dnnl::memory packed{plan.weights_desc(), engine_};
        dnnl::reorder{plain, packed}.execute(stream_, plain, packed);
        stream_.wait();
        arguments_ = {{DNNL_ARG_SRC, {plan.src_desc(), engine_, nullptr}},
                      {DNNL_ARG_DST, {plan.dst_desc(), engine_, nullptr}},
                      {DNNL_ARG_WEIGHTS, packed},
                      {DNNL_ARG_SCRATCHPAD, {plan.scratchpad_desc(), engine_}}};
    }

    void run(const void* in, void* out) {
        const OneThread alone;
        arguments_.at(DNNL_ARG_SRC).set_data_handle(const_cast<void*>(in));
        arguments_.at(DNNL_ARG_DST).set_data_handle(out);
        convolution_.execute(stream_, arguments_);
        stream_.wait();
    }

private:
    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    dnnl::convolution_forward convolution_;
    std::unordered_map<int, dnnl::memory> arguments_;
};

template <class T>
class FloatingConvolution final : public Convolution<T> {
public:
    FloatingConvolution(const FoldedLayer& layer, Type type, std::vector<T> weights)
        : out_{layer.convolved}, primitive_{layer, {type, type, type}, weights.data()} {}

    void run(const T* in, const Epilogue<T>& epilogue, T* out) override {
        primitive_.run(in, out);
        if (!epilogue.identity) finish(out, out_, epilogue, out);
    }

private:
    Extent out_;
    Primitive primitive_;
};

class Int8Convolution final : public Convolution<float> {
public:
    explicit Int8Convolution(const FoldedLayer& layer)
        : out_{layer.convolved},
          signed_{layer.input == Layer::image},  // All else has passed a ReLU
          bytes_(elements(layer.in)),
          steps_(out_.channels),
          scales_(out_.channels),
          primitive_{layer, {signed_ ? Type::s8 : Type::u8, Type::s8, Type::f32}, quantise_weights(layer).data()} {}

    void run(const float* in, const Epilogue<float>& epilogue, float* out) override {
        const std::span values{in, bytes_.size()};
        const float step = peak(values) / (signed_ ? 127.0F : 255.0F);
        quantise(values, 1 / step, bytes_.data());
        primitive_.run(bytes_.data(), out);
        for (int to = 0; to < out_.channels; ++to) scales_[to] = epilogue.scale[to] * steps_[to] * step;
        finish(out, out_, {scales_.data(), epilogue.shift, epilogue.residual, epilogue.floor}, out);
    }

private:
    std::vector<std::uint8_t> quantise_weights(const FoldedLayer& layer) {
        // Without VNNI, pairs of products are summed in 16 bits, which weights of 8 bits would saturate.
        const float largest = instructions().vnni ? 127 : 63;
        std::vector<std::uint8_t> weights(layer.weights.size());
        for (int to = 0; to < out_.channels; ++to) {
            const std::span<const float> filter = layer.filter(to);
            steps_[to] = peak(filter) / largest;
            quantise(filter, 1 / steps_[to], &weights[to * filter.size()]);
        }
        return weights;
    }

    Extent out_;
    bool signed_;
    Aligned<std::uint8_t> bytes_;
    std::vector<float> steps_, scales_;
    Primitive primitive_;
};

}  // namespace

Instructions instructions() {
    // Each set's bits include those of the sets that it extends.
    const auto has = [found = static_cast<unsigned>(dnnl::get_effective_cpu_isa())](dnnl::cpu_isa wanted) {
        return (found & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
    };
    return {.avx512 = has(dnnl::cpu_isa::avx512_core),
            .vnni = has(dnnl::cpu_isa::avx512_core_vnni) || has(dnnl::cpu_isa::avx2_vnni),
            .amx = has(dnnl::cpu_isa::avx512_core_amx)};
}

std::unique_ptr<Convolution<float>> fp32_convolution(const FoldedLayer& layer) {
    return std::make_unique<FloatingConvolution<float>>(layer, Type::f32, layer.weights);
}

std::unique_ptr<Convolution<Bf16>> bf16_convolution(const FoldedLayer& layer) {
    std::vector<Bf16> weights(layer.weights.size());
    round_to_bf16(layer.weights, weights.data());
    return std::make_unique<FloatingConvolution<Bf16>>(layer, Type::bf16, std::move(weights));
}

std::unique_ptr<Convolution<float>> int8_convolution(const FoldedLayer& layer) {
    return std::make_unique<Int8Convolution>(layer);
}

}  // namespace wrasse::steering
