#include "train/trainer.hpp"

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace wrasse::steering {
namespace {

// Enough for batch norm's statistics; on the processor, also few enough to stay in the cache.
constexpr std::size_t part_on_processor = 16;
constexpr std::size_t part_on_gpu = 128;

/// Calls `work` for each index at once, and `gather` with their results in order.
template <class Work, class Gather>
void map_in_order(std::size_t count, std::size_t at_once, const Work& work, const Gather& gather) {
    using Result = std::invoke_result_t<Work, std::size_t>;
    std::size_t next = 0;
    const auto deal = [&](tbb::flow_control& flow) {
        if (next == count) flow.stop();
        return next++;
    };
    tbb::parallel_pipeline(at_once, tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, deal) &
                                        tbb::make_filter<std::size_t, Result>(tbb::filter_mode::parallel, work) &
                                        tbb::make_filter<Result, void>(tbb::filter_mode::serial_in_order, gather));
}

struct Part {
    Learner::Pass pass;
    std::vector<std::int64_t> classes;
};

/// A finished part may wait for those before it while its thread takes another.
std::size_t parts_at_once(std::size_t part_size) {
    return part_size == part_on_gpu ? 2 : 2 * tbb::this_task_arena::max_concurrency();
}

}  // namespace

Trainer::Trainer(const Settings& settings, const Checkpoint& start, const FrameStore& training,
                 const FrameStore& validation)
    : batch_size_(settings.batch),
      part_size_(settings.cuda ? part_on_gpu : part_on_processor),
      validation_size_(validation.size()),
      learner_(start.model, settings.objective, settings.cuda, start.moments),
      shuffle_(training.size(), settings.seed),
      training_(training, start.model, settings.augmentation, settings.seed),
      validation_(validation, start.model, std::nullopt, settings.seed) {}

void Trainer::step(std::int64_t number, double learning_rate, Scores& scores) {
    std::vector<Showing> showings(batch_size_);
    for (std::uint64_t position = (number - 1) * batch_size_; Showing & showing : showings) {
        showing = {shuffle_.at(position), position};
        ++position;
    }
    const std::size_t parts = std::max<std::size_t>(1, batch_size_ / part_size_);
    const auto work = [&](std::size_t part) {
        const auto edge = [&](std::size_t i) { return showings.data() + i * batch_size_ / parts; };
        Batch batch = training_.make({edge(part), edge(part + 1)});
        return Part{learner_.backward(batch), std::move(batch.classes)};
    };
    map_in_order(parts, parts_at_once(part_size_), work, [&](const Part& part) {
        learner_.accumulate(part.pass);
        scores.add(part.pass.logits, part.classes);
    });
    learner_.update(learning_rate, number);
}

Scores Trainer::validate(std::size_t frames, std::size_t samples) const {
    frames = std::min(frames, validation_size_);
    const std::size_t per_part = std::max<std::size_t>(1, part_size_ / samples);
    const auto work = [&](std::size_t part) {
        std::vector<Showing> showings;
        for (std::size_t i = part * per_part * samples; i < std::min(frames, (part + 1) * per_part) * samples; ++i) {
            showings.push_back({i / samples * validation_size_ / frames, i});
        }
        Batch batch = validation_.make(showings);
        return Part{{learner_.predict(batch)}, std::move(batch.classes)};
    };
    Scores scores;
    map_in_order((frames + per_part - 1) / per_part, parts_at_once(part_size_), work,
                 [&](const Part& part) { scores.add(part.pass.logits, part.classes, samples); });
    return scores;
}

}  // namespace wrasse::steering
