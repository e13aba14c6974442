/// How OnlineLda relabels its stored words.
#include "online_lda.hpp"

#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

namespace wrasse::topics {

std::size_t OnlineLda::refine(std::size_t words) {
    std::size_t done = 0;
    while (done < words && !frames().empty()) {
        std::size_t frame = frames().size() - 1;
        if (progress_.random.uniform() >= settings_.newest_share) {
            const double beta = std::pow(progress_.random.uniform(), 1 / settings_.recency);
            const auto word = frames().front().first + static_cast<std::uint64_t>(beta * stored_words());
            frame = std::ranges::upper_bound(frames(), word, {}, &Stored::first) - frames().begin() - 1;
        }
        const LabelledFrame& labelled = frames()[frame].frame;
        if (labelled.is_halved() && done + labelled.words().size() <= words) {
            refine_frame(frame);
            done += labelled.words().size();
            continue;
        }
        const std::size_t cells = labelled.cells().size();
        const std::size_t start = progress_.random.below(cells);
        const std::size_t enough = std::min(words, done + words_in_a_visit);
        for (std::size_t i = 0; i < cells && done < enough; ++i) done += refine_cell(frame, (start + i) % cells);
    }
    return done;
}

void OnlineLda::sweep() {
    for (std::size_t frame = 0; frame < frames().size(); ++frame) refine_frame(frame);
}

void OnlineLda::gather(std::size_t frame, std::size_t cell, Histogram& neighbourhood) const {
    std::fill_n(neighbourhood.begin(), counts_.stride(), 0);
    const auto here = frames().begin() + static_cast<std::ptrdiff_t>(frame);
    const LabelledFrame::Cell& links = here->frame.cells()[cell];
    here->frame.count(static_cast<CellIndex>(cell), neighbourhood);
    for (const CellIndex beside : links.beside) here->frame.count(beside, neighbourhood);
    if (frame > 0) std::prev(here)->frame.count(links.earlier, neighbourhood);
    if (links.later != no_cell) std::next(here)->frame.count(links.later, neighbourhood);
}

std::size_t OnlineLda::refine_cell(std::size_t frame, std::size_t cell, Half half, double* totals, Random& random) {
    Histogram neighbourhood;
    gather(frame, cell, neighbourhood);
    LabelledFrame& labelled = progress_.frames[frame].frame;
    labelled.relabel(cell, neighbourhood, [&](std::span<const Word> words, std::span<Label> labels) {
        const std::size_t cut = half == Half::both ? 0 : std::ranges::count_if(words, in_first_half);
        const std::size_t first = half == Half::second ? cut : 0;
        const std::size_t size = half == Half::first ? cut : words.size() - first;
        resample(words.subspan(first, size), labels.subspan(first, size), neighbourhood, counts_, totals,
                 settings_.priors, random);
    });
    return labelled.words(cell).size();
}

void OnlineLda::refine_frame(std::size_t frame) {
    const LabelledFrame& labelled = frames()[frame].frame;
    if (labelled.is_halved()) return refine_frame_in_halves(frame);
    for (std::size_t cell = 0; cell < labelled.cells().size(); ++cell) refine_cell(frame, cell);
}

/// The frame is cut into a top, a bottom and the seam between them, so that no cell of the top is beside one of the
/// bottom. One task takes the first half of the vocabulary in the top while another takes the second half in the
/// bottom, and then they change places. So they share no count of Eq. 4 but the topics' totals, in which each sees the
/// other's changes only afterwards. The tasks are the same on any number of threads, and so is the result.
void OnlineLda::refine_frame_in_halves(std::size_t frame) {
    const std::vector<LabelledFrame::Cell>& cells = frames()[frame].frame.cells();
    const auto reach = [&](std::size_t cell) {
        std::size_t furthest = cell;
        for (const CellIndex beside : cells[cell].beside)
            if (beside != no_cell) furthest = std::max<std::size_t>(furthest, beside);
        return furthest;
    };
    const auto words_before = [&](std::size_t cell) { return cell == 0 ? 0 : cells[cell - 1].end; };
    std::size_t seam = 0;
    std::size_t bottom = 0;
    while (words_before(seam) + words_before(bottom) < cells.back().end) bottom = std::max(bottom, reach(seam++) + 1);

    struct alignas(128) Task {
        std::array<double, max_topics> totals;
        Random random;
    };
    const std::span totals{counts_.totals(), counts_.stride()};
    for (const bool first_on_top : {true, false}) {
        std::array<Task, 2> tasks;
        for (Task& task : tasks) {
            std::ranges::copy(totals, task.totals.begin());
            task.random = {progress_.random.next()};
        }
        const auto run = [&](Half half, Task& task) {
            const bool on_top = first_on_top == (half == Half::first);
            for (std::size_t cell = on_top ? 0 : bottom; cell < (on_top ? seam : cells.size()); ++cell)
                refine_cell(frame, cell, half, task.totals.data(), task.random);
        };
        // Isolated, or a thread that waits here could take up another node's work, and hold this node until it is done.
        tbb::this_task_arena::isolate(
            [&] { tbb::parallel_invoke([&] { run(Half::first, tasks[0]); }, [&] { run(Half::second, tasks[1]); }); });
        for (std::size_t k = 0; k < totals.size(); ++k) totals[k] = tasks[0].totals[k] + tasks[1].totals[k] - totals[k];
    }
    for (std::size_t cell = seam; cell < bottom; ++cell) refine_cell(frame, cell);
}

}  // namespace wrasse::topics
