#include "gibbs.hpp"

#include "sum_of_logs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

// No vector here is wider than 256 bits, so AVX-512 would add nothing; and they are members, which SVE's cannot be.
#define HWY_DISABLED_TARGETS (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gibbs.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wrasse::topics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, row_multiple> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

/// Read from `max_topics - topic`, this is a row with 1 for that topic and 0 for all others.
constexpr auto one_hot = [] {
    std::array<std::int32_t, 2 * max_topics> row{};
    row[max_topics] = 1;
    return row;
}();

HWY_INLINE Floats load_counts(const std::int32_t* counts) { return hn::ConvertTo(floats, hn::LoadU(ints, counts)); }

/// How many of the vectors in `sums`, after the first, are at or below `target` in one lane.
HWY_INLINE std::size_t passed(const float* sums, std::size_t size, Floats target, std::size_t lane) {
    auto count = hn::Zero(ints);
    for (std::size_t k = lanes; k < size; k += lanes)
        count = hn::Sub(count, hn::VecFromMask(ints, hn::RebindMask(ints, hn::Le(hn::Load(floats, sums + k), target))));
    alignas(32) std::int32_t counts[lanes];
    hn::Store(count, ints, counts);
    return static_cast<std::size_t>(counts[lane]);
}

struct Sums {
    Floats running;  ///< Each lane plus the lanes below it.
    Floats total;    ///< The sum of all lanes, in every lane.
};

HWY_INLINE Sums sum_lanes(Floats v) {
#if HWY_TARGET == HWY_SCALAR
    return {v, v};
#else
    v = hn::Add(v, hn::ShiftLeftLanes<1>(floats, v));  // These three work within each 128 bits.
    v = hn::Add(v, hn::ShiftLeftLanes<2>(floats, v));
    const Floats half = hn::Broadcast<3>(v);
#if HWY_MAX_BYTES > 16
    const Floats other = hn::SwapAdjacentBlocks(half);
    return {hn::Add(v, hn::ConcatUpperLower(floats, other, hn::Zero(floats))), hn::Add(half, other)};
#else
    return {v, half};
#endif
#endif
}

/// The weights of Eq. 4 while one cell is resampled: weight(word, k) = (n_wk + beta) * factor[k], where
/// factor[k] = (n_Gk + alpha) / (n_k + V beta). A row is `Vectors` vectors long; 0 leaves that to run time.
///
/// Every change is made to a whole vector, since a processor stalls on loading a vector that it has just stored in
/// part.
template <std::size_t Vectors>
class Weights {
public:
    struct Draw {
        std::size_t topic;
        float total;  ///< The sum of the weights that it was drawn from.
    };

    HWY_INLINE Weights(const Histogram& neighbourhood, const Counts& counts, const double* totals, Priors priors)
        : alpha_(static_cast<float>(priors.alpha)),
          beta_(static_cast<float>(priors.beta)),
          topics_(counts.topics()),
          width_(counts.stride()) {
        const double smoothing = static_cast<double>(counts.vocabulary()) * priors.beta;
        for (std::size_t k = 0; k < width(); ++k) {
            inside_[k] = neighbourhood[k];
            outside_[k] = static_cast<float>(totals[k] - neighbourhood[k] + smoothing);
        }
        for (std::size_t k = topics_; k < width(); ++k) outside_[k] = std::numeric_limits<float>::infinity();
        for (std::size_t k = 0; k < width(); k += lanes) set(k, hn::Load(ints, inside_ + k));
    }

    HWY_INLINE std::size_t width() const { return Vectors != 0 ? Vectors * lanes : width_; }

    HWY_INLINE float weight(const std::int32_t* row, std::size_t topic) const {
        return (static_cast<float>(row[topic]) + beta_) * factor_[topic];
    }

    /// Counts a word in (+1) or out (-1).
    template <int Step>
    HWY_INLINE void count(std::int32_t* row, std::size_t topic) {
        // A short row is changed whole, which keeps it in registers.
        constexpr bool whole = Vectors == 1 || Vectors == 2;
        const std::size_t first = whole ? 0 : topic / lanes * lanes;
        for (std::size_t k = first; k < first + (whole ? Vectors : 1) * lanes; k += lanes) {
            const auto one = hn::LoadU(ints, &one_hot[max_topics - topic + k]);
            const auto stepped = [&](const std::int32_t* counts) HWY_ATTR {
                return Step > 0 ? hn::Add(hn::Load(ints, counts), one) : hn::Sub(hn::Load(ints, counts), one);
            };
            hn::Store(stepped(row + k), ints, row + k);
            set(k, stepped(inside_ + k));
        }
    }

    /// Chooses a lane by the sums down the row's vectors, then a block of vectors within that lane, and then one
    /// vector. A long row is summed in blocks so that their additions need not wait for one another.
    HWY_INLINE Draw draw(const std::int32_t* row, float uniform) const {
        constexpr std::size_t block = Vectors != 0 && Vectors <= 8 ? Vectors : 4;
        constexpr std::size_t span = block * lanes;
        const auto end_of = [&](std::size_t first) {
            return Vectors != 0 ? first + span : std::min(first + span, width());
        };
        const auto smoothed = [&](std::size_t k)
                                  HWY_ATTR { return hn::Add(load_counts(row + k), hn::Set(floats, beta_)); };

        alignas(32) float in_block[capacity];        // The sum of the vectors before each, within its block.
        alignas(32) float before[capacity / block];  // The sum of the blocks before each.
        Floats column = hn::Zero(floats);
        for (std::size_t first = 0; first < width(); first += span) {
            Floats sum = hn::Mul(smoothed(first), hn::Load(floats, factor_ + first));
            for (std::size_t k = first + lanes; k < end_of(first); k += lanes) {
                hn::Store(sum, floats, in_block + k);
                sum = hn::MulAdd(smoothed(k), hn::Load(floats, factor_ + k), sum);
            }
            hn::Store(column, floats, before + first / block);
            column = first == 0 ? sum : hn::Add(column, sum);
        }
        const Sums sums = sum_lanes(column);
        const Floats target = hn::Mul(sums.total, hn::Set(floats, uniform));
        const std::size_t lane = hn::CountTrue(floats, hn::Le(sums.running, target)) % lanes;
        Floats within = hn::Sub(target, hn::Sub(sums.running, column));
        std::size_t first = 0;
        if constexpr (Vectors != block) {
            first = span * passed(before, (width() + span - 1) / span * lanes, within, lane);
            within = hn::Sub(within, hn::Load(floats, before + first / block));
        }
        if constexpr (Vectors != 1) first += lanes * passed(in_block + first, end_of(first) - first, within, lane);
        return {std::min(first + lane, topics_ - 1), hn::GetLane(sums.total)};  // Rounding can land on the padding.
    }

    HWY_INLINE void write_back(Histogram& neighbourhood, double* totals) const {
        for (std::size_t k = 0; k < width(); ++k) {
            totals[k] += inside_[k] - neighbourhood[k];
            neighbourhood[k] = inside_[k];
        }
    }

private:
    static constexpr std::size_t capacity = Vectors != 0 ? Vectors * lanes : max_topics;

    HWY_INLINE void set(std::size_t first, hn::Vec<decltype(ints)> inside) {
        hn::Store(inside, ints, inside_ + first);
        const Floats n = hn::ConvertTo(floats, inside);
        hn::Store(hn::Div(hn::Add(n, hn::Set(floats, alpha_)), hn::Add(n, hn::Load(floats, outside_ + first))), floats,
                  factor_ + first);
    }

    float alpha_;
    float beta_;
    std::size_t topics_;
    std::size_t width_;
    alignas(32) std::int32_t inside_[capacity];  ///< n_Gk
    alignas(32) float outside_[capacity];        ///< n_k - n_Gk + V beta, which relabelling here leaves alone.
    alignas(32) float factor_[capacity];
};

/// A draw is a long chain of dependent instructions, so two are kept in flight: each word is drafted before the label
/// of the word ahead of it is counted. Counting that label then adds some `extra` weight to one topic and changes no
/// other. Taking that topic with probability extra / (total + extra), and the draft otherwise, is exactly Eq. 4.
template <std::size_t Vectors>
void resample_rows(std::span<const Word> words, Label* HWY_RESTRICT labels, Histogram& neighbourhood, Counts& counts,
                   double* totals, Priors priors, Random& shared_random) {
    Weights<Vectors> weights(neighbourhood, counts, totals, priors);
    Random random = shared_random;
    std::int32_t* const rows = counts.row(0);
    const auto uniform = [](std::uint64_t bits) { return static_cast<float>(bits & 0xffffff) * 0x1p-24F; };

    std::int32_t* ahead = rows + words[0] * weights.width();
    weights.template count<-1>(ahead, labels[0]);
    std::size_t topic = weights.draw(ahead, uniform(random.next())).topic;
    for (std::size_t i = 1; i < words.size(); ++i) {
        std::int32_t* const row = rows + words[i] * weights.width();
        const std::uint64_t bits = random.next();
        if constexpr (Vectors == 0 || Vectors >= 8) {  // The table of so many topics outgrows the nearer caches.
            const std::int32_t* coming = rows + words[std::min(i + 2, words.size() - 1)] * weights.width();
            for (std::size_t k = 0; k < weights.width(); k += 64 / sizeof *coming) __builtin_prefetch(coming + k);
        }
        weights.template count<-1>(row, labels[i]);
        const auto draft = weights.draw(row, uniform(bits));

        const float before = weights.weight(row, topic);
        weights.template count<+1>(ahead, topic);
        labels[i - 1] = static_cast<Label>(topic);
        const float extra = weights.weight(row, topic) - before;
        // As a branch, which is rarely taken, this does not make the next word wait.
        if (HWY_LIKELY(uniform(bits >> 40) * (draft.total + extra) >= extra)) {
            topic = draft.topic;
            HWY_FENCE;
        }
        ahead = row;
    }
    weights.template count<+1>(ahead, topic);
    labels[words.size() - 1] = static_cast<Label>(topic);
    weights.write_back(neighbourhood, totals);
    shared_random = random;
}

void resample(std::span<const Word> words, Label* labels, Histogram& neighbourhood, Counts& counts, double* totals,
              Priors priors, Random& random) {
    switch (counts.stride() / lanes) {
        case 1:
            return resample_rows<1>(words, labels, neighbourhood, counts, totals, priors, random);
        case 2:
            return resample_rows<2>(words, labels, neighbourhood, counts, totals, priors, random);
        case 4:
            return resample_rows<4>(words, labels, neighbourhood, counts, totals, priors, random);
        case 8:
            return resample_rows<8>(words, labels, neighbourhood, counts, totals, priors, random);
        case 16:
            return resample_rows<16>(words, labels, neighbourhood, counts, totals, priors, random);
        case 32:
            return resample_rows<32>(words, labels, neighbourhood, counts, totals, priors, random);
        default:
            return resample_rows<0>(words, labels, neighbourhood, counts, totals, priors, random);
    }
}

/// 1 / (n_k + V beta) for each topic, and 0 for the padding.
void invert_totals(const Counts& counts, Priors priors, float* inverse) {
    const double smoothing = static_cast<double>(counts.vocabulary()) * priors.beta;
    for (std::size_t k = 0; k < counts.stride(); ++k)
        inverse[k] = k < counts.topics() ? 1 / static_cast<float>(counts.totals()[k] + smoothing) : 0;
}

/// Calls `use` with P(word) for each word in turn.
HWY_INLINE void each_likelihood(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts,
                                Priors priors, auto use) {
    alignas(32) float factor[max_topics];
    invert_totals(counts, priors, factor);
    const auto size = static_cast<float>(std::accumulate(&neighbourhood[0], &neighbourhood[0] + counts.topics(), 0));
    const auto alpha = static_cast<float>(priors.alpha);
    const float scale = 1 / (size + static_cast<float>(counts.topics()) * alpha);
    for (std::size_t k = 0; k < counts.stride(); ++k)
        factor[k] *= (static_cast<float>(neighbourhood[k]) + alpha) * scale;

    const Floats beta = hn::Set(floats, static_cast<float>(priors.beta));
    for (const Word word : words) {
        const std::int32_t* row = counts.row(word);
        Floats column = hn::Zero(floats);
        for (std::size_t k = 0; k < counts.stride(); k += lanes)
            column = hn::MulAdd(hn::Add(load_counts(row + k), beta), hn::Load(floats, factor + k), column);
        use(hn::GetLane(hn::SumOfLanes(floats, column)));
    }
}

double log_likelihood(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts,
                      Priors priors) {
    SumOfLogs sum;
    each_likelihood(words, neighbourhood, counts, priors, [&](float likelihood) { sum.add(likelihood); });
    return sum.value();
}

void likelihoods(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts, Priors priors,
                 float* out) {
    each_likelihood(words, neighbourhood, counts, priors, [&](float likelihood) { *out++ = likelihood; });
}

void word_given_topic(const Counts& counts, Priors priors, std::span<float> out) {
    alignas(32) float inverse[max_topics];
    invert_totals(counts, priors, inverse);
    const Floats beta = hn::Set(floats, static_cast<float>(priors.beta));
    const std::size_t topics = counts.topics();
    const std::size_t stride = counts.stride();
    const std::int32_t* row = counts.row(0);
    std::size_t at = 0;
    // Each row's padding spills into the next rows, which overwrite it; the last rows have no room for that.
    for (; at + stride <= out.size(); at += topics, row += stride)
        for (std::size_t k = 0; k < stride; k += lanes)
            hn::StoreU(hn::Mul(hn::Add(load_counts(row + k), beta), hn::Load(floats, inverse + k)), floats,
                       &out[at + k]);
    for (; at < out.size(); at += topics, row += stride)
        for (std::size_t k = 0; k < topics; ++k)
            out[at + k] = (static_cast<float>(row[k]) + hn::GetLane(beta)) * inverse[k];
}

}  // namespace
}  // namespace wrasse::topics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wrasse::topics {

HWY_EXPORT(resample);
HWY_EXPORT(log_likelihood);
HWY_EXPORT(likelihoods);
HWY_EXPORT(word_given_topic);

void resample(std::span<const Word> words, std::span<Label> labels, Histogram& neighbourhood, Counts& counts,
              double* totals, Priors priors, Random& random) {
    // Drafting ahead needs a topic's weight to rise with each word that joins it, which alpha <= V beta ensures.
    const bool rises = priors.alpha <= static_cast<double>(counts.vocabulary()) * priors.beta;
    const std::size_t run = rises ? words.size() : 1;
    for (std::size_t i = 0; i < words.size(); i += run)
        HWY_DYNAMIC_DISPATCH(resample)(words.subspan(i, run), &labels[i], neighbourhood, counts, totals, priors,
                                       random);
}

double log_likelihood(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts,
                      Priors priors) {
    return HWY_DYNAMIC_DISPATCH(log_likelihood)(words, neighbourhood, counts, priors);
}

void likelihoods(std::span<const Word> words, const Histogram& neighbourhood, const Counts& counts, Priors priors,
                 float* out) {
    HWY_DYNAMIC_DISPATCH(likelihoods)(words, neighbourhood, counts, priors, out);
}

void word_given_topic(const Counts& counts, Priors priors, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(word_given_topic)(counts, priors, out.first(counts.vocabulary() * counts.topics()));
}

}  // namespace wrasse::topics
#endif
