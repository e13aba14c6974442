/// One sample of the steering network on one thread, from image to scores, against three other runtimes.
#include "bench/comparison.hpp"
#include "libtorch.hpp"
#include "model/predictor.hpp"
#include "plugins/steering/random_model.hpp"
#include "support/program.hpp"
#include "tuned/tuned_backend.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <csignal>
#include <list>

namespace wrasse::steering {
namespace {

constexpr int frames_a_trial = 5;

struct Entry {
    std::string name;  ///< "wrasse" or a peer's
    std::string precision = "default";
    std::string dropout = "on";
};

/// A process of its own, because instruction sets are limited for a whole process. It writes "[N]" to the standard
/// error when it has made N trials, and makes one for each SIGUSR1, leaving its median in the file `milliseconds`.
class Contender {
public:
    Contender(const Entry& entry, const std::filesystem::path& inputs, bool avx2_alone)
        : program_{command(entry, inputs, avx2_alone), folder_.path()} {
        program_.await("[0]");
    }

    double operator()() {
        kill(program_.pid(), SIGUSR1);
        program_.await(fmt::format("[{}]", ++trials_));
        return std::stod(testing::read_file(folder_ / "milliseconds"));
    }

private:
    static std::vector<std::string> command(const Entry& entry, const std::filesystem::path& inputs, bool avx2_alone) {
        std::vector<std::string> words{"env", "--block-signal=USR1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"};
        if (avx2_alone) words.insert(words.end(), {"ONEDNN_MAX_CPU_ISA=AVX2", "ATEN_CPU_CAPABILITY=avx2"});
        if (entry.name == "wrasse" || entry.name == "libtorch") {
            words.push_back(std::filesystem::read_symlink("/proc/self/exe"));
        } else {
            words.push_back(testing::build_folder() / "venv/bin/python");
            words.push_back(testing::source_folder() / "tests/bench/steering/peer.py");
        }
        words.insert(words.end(), {inputs, entry.name, entry.precision, entry.dropout});
        return words;
    }

    testing::TemporaryFolder folder_;
    testing::Program program_;
    int trials_ = 0;
};

[[noreturn]] void contend(const std::filesystem::path& inputs, const Entry& entry) {
    if (std::getenv("ONEDNN_MAX_CPU_ISA") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);  // Better ones are lower bits
    const Model model = load_model(inputs / "model.safetensors");
    const Precision precision = entry.precision == "fp32" ? Precision::fp32 : best_precision(model.architecture);
    Predictor predictor{model,
                        entry.name == "wrasse" ? tuned_backend(model, precision) : libtorch_backend(model, false), 1};
    const cv::Mat image = random_image({model.architecture.input_width, model.architecture.input_height});
    predictor.predict(image, 0);
    sigset_t go{};
    sigaddset(&go, SIGUSR1);
    for (int trial = 0, seed = 0;; ++trial) {
        fmt::print(stderr, "[{}]\n", trial);
        sigwaitinfo(&go, nullptr);
        std::array<double, frames_a_trial> seconds{};
        for (double& each : seconds) each = bench::cpu_seconds([&] { predictor.predict(image, ++seed); });
        std::ranges::sort(seconds);
        testing::write_file(std::filesystem::absolute("milliseconds"),
                            std::to_string(1e3 * seconds[frames_a_trial / 2]));
    }
}

/// Writes what the contenders read, and checks the tuned path's logits as the peers check theirs.
void write_inputs(const Architecture& architecture, const testing::TemporaryFolder& folder) {
    const Model model = random_model(architecture);
    save_model(folder / "model.safetensors", model);
    std::string table;
    for (const Layer& layer : layers(architecture)) {
        table += fmt::format("{} {} {} {} {} {} {:d} {:d} {}\n", layer.convolution, layer.batch_norm, layer.input,
                             layer.residual.value_or(-1), layer.kernel, layer.stride, layer.relu, layer.pool,
                             layer.mask_offset);
    }
    testing::write_file(folder / "layers", table);

    const std::vector<float> input =
        prepared(model, random_image({architecture.input_width, architecture.input_height}));
    const auto logits_of = [&](Backend& backend, const std::vector<float>& masks) {
        Logits logits;
        backend.run(input, masks, {&logits, 1});
        std::vector<float> both{logits.yaw.begin(), logits.yaw.end()};
        both.insert(both.end(), logits.pitch.begin(), logits.pitch.end());
        return both;
    };
    const auto reference = libtorch_backend(model, false);
    std::vector<float> masks(mask_size(architecture), 1);
    const std::vector<float> off = logits_of(*reference, masks);
    Dropout{model}.draw(1, masks);
    const std::vector<float> on = logits_of(*reference, masks);
    const Precision precision = best_precision(architecture);
    if (!(cv::norm(logits_of(*tuned_backend(model, precision), masks), on) < 0.2 * cv::norm(on, off))) {
        throw std::runtime_error{"the tuned path does not give the reference's logits"};
    }
    write_safetensors(folder / "frame.safetensors",
                      {{{"input", {{architecture.input_height, architecture.input_width, 3}, input}},
                        {"masks", {{std::ssize(masks)}, masks}},
                        {"on", {{std::ssize(on)}, on}},
                        {"off", {{std::ssize(off)}, off}}}});
}

void compare_all() {
    bench::Comparison comparison{"steering", "ms a frame"};
    const testing::TemporaryFolder folder;
    const auto compare = [&](const std::string& label, const Entry& ours, const std::vector<Entry>& theirs,
                             bool avx2_alone = false) {
        Contender wrasse{ours, folder.path(), avx2_alone};
        std::list<Contender> contenders;
        std::vector<bench::Peer> peers;
        peers.reserve(theirs.size());
        for (const Entry& entry : theirs) {
            peers.push_back({entry.name, std::ref(contenders.emplace_back(entry, folder.path(), avx2_alone))});
        }
        comparison.compare(label, std::ref(wrasse), peers, 7);
    };
    const std::vector<Entry> all{{"libtorch"}, {"onnxruntime"}, {"openvino"}};

    write_inputs({}, folder);
    compare(fmt::format("ResNet-18, 224x224, dropout on, {}", name(best_precision({}))), {"wrasse"}, all);
    compare("the same, with the peers spared dropout", {"wrasse"},
            {{"onnxruntime", "default", "off"}, {"openvino", "default", "off"}});
    compare("fp32 against fp32", {"wrasse", "fp32"}, {{"libtorch"}, {"onnxruntime"}, {"openvino", "fp32"}});
    compare("AVX2 alone (onnxruntime cannot be held to it)", {"wrasse"}, all, true);
    write_inputs({16, 128, 96}, folder);
    compare("width 16, 128x96, dropout on", {"wrasse"}, {{"onnxruntime"}, {"openvino"}});
}

}  // namespace
}  // namespace wrasse::steering

int main(int argc, char** argv) try {
    if (argc == 5) wrasse::steering::contend(argv[1], {argv[2], argv[3], argv[4]});
    wrasse::steering::compare_all();
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
