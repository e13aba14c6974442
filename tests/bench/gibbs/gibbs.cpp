/// Gibbs updates on a hard corpus: the model that topics.online_lda runs, against tomotopy and a scalar loop.
/// One thread is timed by CPU time, and two by the clock on the wall, which needs two idle cores.
#include "bench/comparison.hpp"
#include "corpus.hpp"
#include "online_lda.hpp"
#include "scalar_lda.hpp"
#include "support/program.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/words.hpp>

#include <fmt/format.h>
#include <malloc.h>
#include <tbb/global_control.h>

#include <chrono>
#include <csignal>
#include <iterator>
#include <optional>

namespace wrasse::bench {
namespace {

constexpr double prior = 0.1;
constexpr int warm_sweeps = 15;
constexpr int timed_sweeps = 5;
constexpr int parallel_rounds = 3;
constexpr int sweeps_in_a_round = 5;  // So that the peer's cost of starting its threads counts for little.
constexpr topics::Settings settings{.priors = {prior, prior}, .sweeps = 0, .memory = topics::max_memory};

using Document = std::vector<topics::Word>;

std::vector<Document> cells_of(const std::vector<CorpusFrame>& corpus) {
    std::vector<Document> cells;
    for (const auto& [words, x, y] : corpus) {
        const topics::Grid grid{x, y, 64};
        Document sorted(words.size());
        for (std::size_t i = 0; i < words.size(); ++i) sorted[grid.slots()[i]] = words[i];
        std::uint32_t begin = 0;
        for (const std::uint32_t end : grid.ends()) {
            cells.emplace_back(sorted.begin() + begin, sorted.begin() + end);
            begin = end;
        }
    }
    return cells;
}

class Tomotopy {
public:
    Tomotopy(const testing::TemporaryFolder& folder, std::size_t count)
        : folder_{folder.path()},
          program_{{"env", "--block-signal=USR1", testing::build_folder() / "venv/bin/python",
                    testing::source_folder() / "tests/bench/gibbs/tomotopy_peer.py", "cells", fmt::to_string(count),
                    fmt::to_string(prior), fmt::to_string(warm_sweeps), fmt::to_string(timed_sweeps),
                    fmt::to_string(parallel_rounds), fmt::to_string(sweeps_in_a_round)},
                   folder_} {
        program_.await("[warm]");
    }

    double sweep_seconds() { return step(fmt::format("sweep{}", sweeps_++)); }
    double parallel_seconds() { return step(fmt::format("round{}", rounds_++)); }
    double perplexity() { return step("perplexity"); }

private:
    double step(const std::string& name) {
        kill(program_.pid(), SIGUSR1);
        program_.await("[" + name + "]");
        return std::stod(testing::read_file(folder_ / name));
    }

    std::filesystem::path folder_;
    testing::Program program_;
    int sweeps_ = 0;
    int rounds_ = 0;
};

/// Perplexities compare only between samplers of one model. With no cell beside another, ours is tomotopy's.
double perplexity_without_neighbours(const std::vector<Document>& cells, std::size_t count) {
    topics::OnlineLda model{{corpus_vocabulary, count}, settings};
    for (const Document& cell : cells) {
        const std::vector<float> origin(cell.size());
        model.add({cell, origin, origin});
        model.cut();
    }
    for (int sweep = 0; sweep < warm_sweeps + timed_sweeps; ++sweep) model.sweep();
    return model.stored_perplexity();
}

/// Chains with different random numbers settle in different modes, so they agree only roughly.
void require_alike(double ours, double theirs, const char* peer) {
    if (std::abs(ours / theirs - 1) < 0.03) return;
    throw std::runtime_error(fmt::format("the perplexity is {:.1f}, but {} reaches {:.1f}", ours, peer, theirs));
}

/// The node itself over 100,000 frames of 500 words, which fill its memory several times over.
void endure(const std::vector<CorpusFrame>& corpus) {
    constexpr int frames = 100'000;
    constexpr int stretch = 20'000;
    std::vector<Words> messages;
    for (auto [words, x, y] : corpus) {
        words.resize(500);
        x.resize(words.size());
        y.resize(words.size());
        messages.push_back({640, 480, corpus_vocabulary, 1, words, x, y});
    }
    const auto heap_mib = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / (1 << 20); };
    Harness node{"topics.online_lda"};
    node.set("memory_mib", 32).set("sweeps", 4).set("refinement", 1.0).set("idle_slices", 0).start();
    const double before = heap_mib();
    fmt::print("\n{:<18} {:>10} {:>16}\n", "frames", "us a frame", "heap, of 32 MiB");
    for (int first = 0; first < frames; first += stretch) {
        const double seconds = cpu_seconds([&] {
            for (int i = first; i < first + stretch; ++i) node.feed("words", messages[i % messages.size()]).clear();
        });
        fmt::print("{:>7} to {:<7} {:>10.1f} {:>16.1f}\n", first, first + stretch, 1e6 * seconds / stretch,
                   heap_mib() - before);
    }
}

void race(const std::vector<CorpusFrame>& corpus) {
    const std::vector<Document> cells = cells_of(corpus);
    const testing::TemporaryFolder folder;
    std::string text;
    for (const Document& cell : cells) fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(cell, " "));
    testing::write_file(folder / "cells", text);

    Comparison comparison{"gibbs", "ns a word"};
    std::string notes;
    for (const std::size_t count : {6, 16, 64, 256}) {
        std::optional<tbb::global_control> threads{std::in_place, tbb::global_control::max_allowed_parallelism, 1};
        topics::OnlineLda ours{{corpus_vocabulary, count}, settings};
        ScalarLda scalar{corpus_vocabulary, count, settings, 640, 480};
        Tomotopy tomotopy{folder, count};
        for (const auto& [words, x, y] : corpus) {
            ours.add({words, x, y});
            scalar.add({words, x, y});
        }
        for (int sweep = 0; sweep < warm_sweeps; ++sweep) {
            ours.sweep();
            scalar.sweep();
        }
        const auto words = static_cast<double>(ours.stored_words());
        comparison.compare(
            fmt::format("K={}", count), [&] { return 1e9 / words * cpu_seconds([&] { ours.sweep(); }); },
            {{"tomotopy", [&] { return 1e9 / words * tomotopy.sweep_seconds(); }},
             {"scalar", [&] { return 1e9 / words * cpu_seconds([&] { scalar.sweep(); }); }}},
            timed_sweeps);
        const std::array perplexities{ours.stored_perplexity(), scalar.stored_perplexity(),
                                      perplexity_without_neighbours(cells, count), tomotopy.perplexity()};
        require_alike(perplexities[0], perplexities[1], "scalar");
        require_alike(perplexities[2], perplexities[3], "tomotopy");

        threads.emplace(tbb::global_control::max_allowed_parallelism, 2);
        const auto parallel_seconds = [&] {
            const auto start = std::chrono::steady_clock::now();
            for (int sweep = 0; sweep < sweeps_in_a_round; ++sweep) ours.sweep();
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / sweeps_in_a_round;
        };
        comparison.compare(
            fmt::format("K={}, 2 threads", count), [&] { return 1e9 / words * parallel_seconds(); },
            {{"tomotopy", [&] { return 1e9 / words * tomotopy.parallel_seconds(); }}}, parallel_rounds);
        notes += fmt::format("{:<6} {:>12.2f} {:>12.1f}\n", count, static_cast<double>(ours.stored_bytes()) / words,
                             fmt::join(perplexities, " "));
    }
    fmt::print("\n{:<19} {:>25} {:>25}\n", "", "perplexity: neighbours", "cells as documents");
    fmt::print("{:<6} {:>12} {:>12} {:>12} {:>12} {:>12}\n{}", "K", "bytes a word", "wrasse", "scalar", "wrasse",
               "tomotopy", notes);
}

}  // namespace
}  // namespace wrasse::bench

int main() try {
    const auto corpus = wrasse::bench::hard_corpus();
    wrasse::bench::race(corpus);
    wrasse::bench::endure(corpus);
} catch (const std::exception& error) {
    std::fprintf(stderr, "gibbs: %s\n", error.what());
    return 1;
}
