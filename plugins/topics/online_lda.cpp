#include "online_lda.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace wrasse::topics {
namespace {

void check(const Observation& observation, std::size_t vocabulary) {
    const auto& [words, x, y, cell] = observation;
    if (x.size() != words.size() || y.size() != words.size())
        throw std::invalid_argument(
            fmt::format("a frame has {} words but {} x and {} y positions", words.size(), x.size(), y.size()));
    if (words.size() > max_frame_words)
        throw std::invalid_argument(fmt::format("a frame has {} words and the limit is {}: extract fewer words",
                                                words.size(), max_frame_words));
    if (!(cell > 0)) throw std::invalid_argument("the side of a cell must be above 0");
    if (!words.empty() && std::ranges::max(words) >= vocabulary)
        throw std::invalid_argument(
            fmt::format("word {} is outside the vocabulary of {} words", std::ranges::max(words), vocabulary));
}

/// Changes where each word goes within its cell.
void put_first_half_first(std::span<const Word> words, std::span<const std::uint32_t> ends,
                          std::span<std::uint32_t> slots) {
    std::vector<std::uint32_t> sorted(words.size());
    for (std::uint32_t i = 0; i < words.size(); ++i) sorted[slots[i]] = i;
    for (std::uint32_t slot = 0; const std::uint32_t end : ends) {
        for (std::uint32_t front = slot, back = end; slot < end; ++slot)
            slots[sorted[slot]] = in_first_half(words[sorted[slot]]) ? front++ : --back;
    }
}

}  // namespace

OnlineLda::OnlineLda(Counts counts, const Settings& settings, Progress progress)
    : settings_(settings), counts_(std::move(counts)), progress_(std::move(progress)) {
    settings_.memory = std::min(settings_.memory, max_memory);
    const std::size_t most = std::max(counts_.topics(), settings_.most_topics);
    if (counts_.bytes_with(most) >= settings_.memory) {
        throw std::invalid_argument(
            fmt::format("{} topics over {} words do not fit in the memory budget: raise it above {} MiB", most,
                        counts_.vocabulary(), (counts_.bytes_with(most) >> 20) + 1));
    }
    for (const Stored& stored : frames()) frame_bytes_ += stored.frame.bytes();
}

void OnlineLda::add(const Observation& observation) {
    check(observation, counts_.vocabulary());
    const Grid grid(observation.x, observation.y, observation.cell);
    const std::size_t size = observation.words.size();
    make_headroom(size);
    slots_ = std::vector(grid.slots());
    if (is_worth_halving(size, grid.ends().size())) put_first_half_first(observation.words, grid.ends(), slots_);
    if (size > 0) store(observation.words, grid);
    progress_.places = std::vector(grid.places());  // Moved in, so that a large frame's memory is given back.
    progress_.side = grid.side();
    perplexity_ = 1;
    retire_to_fit();
    if (size == 0) return;

    for (int pass = 0; pass < settings_.sweeps; ++pass) refine_frame(frames().size() - 1);

    // No older label has changed, so without this frame's words the counts are as they were before it came.
    counts_.remove(newest().words(), newest().labels());
    perplexity_ = std::exp(-frame_log_likelihood(frames().size() - 1) / static_cast<double>(size));
    counts_.add(newest().words(), newest().labels());
    if (counts_.topics() < settings_.most_topics) look_for_new_topic();
}

void OnlineLda::labels(std::span<Label> out) const {
    if (slots_.empty()) return;
    const Label* sorted = newest().labels().data();
    std::ranges::transform(slots_, out.begin(), [sorted](std::uint32_t slot) { return sorted[slot]; });
}

std::vector<float> OnlineLda::distribution() const {
    Histogram histogram{};
    const std::size_t cells = slots_.empty() ? 0 : newest().cells().size();
    for (std::size_t cell = 0; cell < cells; ++cell) newest().count(static_cast<CellIndex>(cell), histogram);
    std::vector<float> shares(counts_.topics());
    const double alpha = settings_.priors.alpha;
    const double total = static_cast<double>(slots_.size()) + static_cast<double>(shares.size()) * alpha;
    for (std::size_t k = 0; k < shares.size(); ++k) shares[k] = static_cast<float>((histogram[k] + alpha) / total);
    return shares;
}

double OnlineLda::stored_perplexity() const {
    double sum = 0;
    for (std::size_t frame = 0; frame < frames().size(); ++frame) sum += frame_log_likelihood(frame);
    return frames().empty() ? 1 : std::exp(-sum / static_cast<double>(stored_words()));
}

void OnlineLda::store(std::span<const Word> words, const Grid& grid) {
    std::vector<LabelledFrame::Cell> cells(grid.places().size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto [x, y] = grid.places()[i];
        cells[i] = {.end = grid.ends()[i],
                    .beside = {grid.at({x - 1, y}), grid.at({x + 1, y}), grid.at({x, y - 1}), grid.at({x, y + 1})}};
    }
    std::vector<Word> sorted(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) sorted[slots_[i]] = words[i];
    std::vector<Label> labels = first_labels(sorted);
    LabelledFrame frame(std::move(cells), std::move(sorted), std::move(labels), counts_.topics());

    if (grid.side() != progress_.side) cut();
    for (std::size_t i = 0; i < progress_.places.size(); ++i) {
        const CellIndex later = grid.at(progress_.places[i]);
        if (later != no_cell) progress_.frames.back().frame.link(static_cast<CellIndex>(i), frame, later);
    }
    counts_.add(frame.words(), frame.labels());
    frame_bytes_ += frame.bytes();
    progress_.frames.push_back({seen(), std::move(frame)});
}

void OnlineLda::retire_to_fit() {
    while (frames().size() > 2 && counts_.bytes() + stored_bytes() > settings_.memory) {
        frame_bytes_ -= frames().front().frame.bytes();
        progress_.frames.pop_front();
    }
}

/// Counts are exact until one word has been seen about two billion times. The retired counts are then halved together,
/// which keeps each topic's proportions. The stored words, at most `max_memory` / 3, always fit in what that frees.
void OnlineLda::make_headroom(std::size_t words) {
    constexpr std::int64_t ceiling = std::numeric_limits<std::int32_t>::max();
    constexpr std::int64_t margin = 64 * max_frame_words;
    if (std::cmp_less(headroom_, words)) {
        if (counts_.commonest() > ceiling - margin) {
            for (const Stored& stored : frames()) counts_.remove(stored.frame.words(), stored.frame.labels());
            counts_.halve();
            for (const Stored& stored : frames()) counts_.add(stored.frame.words(), stored.frame.labels());
        }
        headroom_ = ceiling - counts_.commonest();
    }
    headroom_ -= static_cast<std::int64_t>(words);
}

double OnlineLda::frame_log_likelihood(std::size_t frame) const {
    const LabelledFrame& labelled = frames()[frame].frame;
    double sum = 0;
    for (std::size_t cell = 0; cell < labelled.cells().size(); ++cell) {
        Histogram neighbourhood;
        gather(frame, cell, neighbourhood);
        sum += log_likelihood(labelled.words(cell), neighbourhood, counts_, settings_.priors);
    }
    return sum;
}

}  // namespace wrasse::topics
