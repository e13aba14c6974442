#include "train/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace wrasse::steering {
namespace {

constexpr std::size_t longest_part = 1000;
constexpr std::size_t shortest_stretch = 5;
constexpr std::size_t widest_gap = 10;

std::string_view sequence_of(const FrameId& id) {
    const std::string_view path = id.file.native();
    return id.frame ? path : path.substr(0, path.rfind('/'));
}

struct InSequence {
    bool operator()(const FrameId& a, const FrameId& b) const {
        if (sequence_of(a) != sequence_of(b)) return sequence_of(a) < sequence_of(b);
        const int by_name = strverscmp(a.file.c_str(), b.file.c_str());  // 9.png comes before 10.png
        return by_name != 0 ? by_name < 0 : a.frame < b.frame;
    }
};

void append(std::vector<Sample>& to, std::span<const Sample> more) { to.insert(to.end(), more.begin(), more.end()); }

void cut_sequence(std::span<const Sample> sequence, double share, Split& split) {
    const std::size_t parts = (sequence.size() + longest_part - 1) / longest_part;
    for (std::size_t i = 0; i < parts; ++i) {
        const std::size_t begin = i * sequence.size() / parts;
        const auto part = sequence.subspan(begin, (i + 1) * sequence.size() / parts - begin);
        const auto held = static_cast<std::size_t>(std::lround(share * static_cast<double>(part.size())));
        const std::size_t gap = std::min({widest_gap, held, (part.size() - held) / 3});
        const std::size_t gaps = i > 0 ? 2 * gap : gap;
        append(split.training, part.subspan(gaps - gap, part.size() - held - gaps));
        append(split.validation, part.last(held));
        split.in_gaps += gaps;
    }
}

}  // namespace

std::vector<Sample> read_samples(std::span<const std::filesystem::path> label_files) {
    std::map<FrameId, Sample, InSequence> latest;
    for (const std::filesystem::path& file : label_files) {
        std::size_t labelled = 0;
        for (const auto& [id, turn, line] : read_labels(file)) {
            if (!turn) continue;
            latest[id] = {id, *turn, fmt::format("{}:{}", file.string(), line)};
            ++labelled;
        }
        if (labelled == 0) throw BadLabels{file.string() + " labels no frame; add labels with `wrasse label`"};
    }
    std::vector<Sample> samples;
    samples.reserve(latest.size());
    for (auto& [id, sample] : latest) samples.push_back(std::move(sample));
    return samples;
}

Split hold_out_stretches(std::span<const Sample> samples, double share) {
    Split split;
    double owed = 0;  // Frames of short sequences that are due to validation
    while (!samples.empty()) {
        const auto end = std::ranges::find_if(
            samples, [&](const Sample& sample) { return sequence_of(sample.id) != sequence_of(samples.front().id); });
        const std::span sequence{samples.begin(), end};
        samples = {end, samples.end()};
        const auto length = static_cast<double>(sequence.size());
        if (share * length >= shortest_stretch) {
            cut_sequence(sequence, share, split);
        } else if (owed += share * length; owed > length / 2) {
            append(split.validation, sequence);
            owed -= length;
        } else {
            append(split.training, sequence);
        }
    }
    return split;
}

Split hold_out_files(std::vector<Sample> training, std::vector<Sample> validation) {
    for (const Sample& sample : validation) {
        const auto twin = std::ranges::lower_bound(training, sample.id, InSequence{}, &Sample::id);
        if (twin == training.end() || twin->id != sample.id) continue;
        throw BadLabels{fmt::format("{}: this frame is for validation, but {} trains on it; remove one of the two",
                                    sample.origin, twin->origin)};
    }
    return {std::move(training), std::move(validation)};
}

}  // namespace wrasse::steering
