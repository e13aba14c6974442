#include "word_index.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "word_index.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wrasse::features::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Row = WordIndex::Row;
using Numbers = WordIndex::Numbers;
using Block = WordIndex::Block;

constexpr std::size_t row_lanes = sizeof(Row) / sizeof(std::uint64_t);
constexpr std::size_t rows_at_once = 16;
constexpr hn::CappedTag<std::uint64_t, row_lanes> tag;
using Bits = hn::Vec<decltype(tag)>;

/// Places within `Block::zeros`, counted in lanes.
using RowList = std::array<std::uint16_t, descriptor_bits + rows_at_once>;

/// Lists the rows where the descriptor has a one, padded with the blank row to a multiple of `rows_at_once`.
std::span<const std::uint16_t> list_rows(const Descriptor& descriptor, RowList& rows) {
    std::size_t count = 0;
    std::size_t first = 0;
    for (std::uint64_t bits : std::bit_cast<std::array<std::uint64_t, 4>>(descriptor)) {
        for (; bits != 0; bits &= bits - 1) rows[count++] = (first + std::countr_zero(bits)) * row_lanes;
        first += 64;
    }
    std::fill_n(&rows[count], rows_at_once, descriptor_bits * row_lanes);
    return {rows.data(), hwy::RoundUpTo(count, rows_at_once)};
}

HWY_INLINE Bits add_rows(const std::uint64_t* lanes, const std::uint16_t* rows) { return hn::Load(tag, lanes + *rows); }

/// Adds 2^n rows to the n binary digits given, highest first, and returns the carry: a tree of full adders.
template <class... Lower>
HWY_INLINE Bits add_rows(const std::uint64_t* lanes, const std::uint16_t* rows, Bits& digit, Lower&... lower) {
    const Bits a = add_rows(lanes, rows, lower...);
    const Bits b = add_rows(lanes, rows + (1 << sizeof...(lower)), lower...);
    const Bits odd = hn::Xor(a, b);
    const Bits carry = hn::OrAnd(hn::And(a, b), odd, digit);
    digit = hn::Xor(digit, odd);
    return carry;
}

/// Sets `costs` to ones(w) plus twice the sum of the listed rows.
void find_costs(const Block& block, std::span<const std::uint16_t> rows, Numbers& costs) {
    for (std::size_t lane = 0; lane < row_lanes; lane += hn::Lanes(tag)) {
        for (std::size_t place = 0; place < costs.size(); ++place) {
            hn::Store(hn::Load(tag, &block.ones[place].bits[lane]), tag, &costs[place].bits[lane]);
        }
        Bits twos = hn::Load(tag, &costs[1].bits[lane]);
        Bits fours = hn::Load(tag, &costs[2].bits[lane]);
        Bits eights = hn::Load(tag, &costs[3].bits[lane]);
        Bits sixteens = hn::Load(tag, &costs[4].bits[lane]);
        for (std::size_t row = 0; row < rows.size(); row += rows_at_once) {
            Bits carry = add_rows(&block.zeros[0].bits[lane], &rows[row], sixteens, eights, fours, twos);
            HWY_UNROLL(5)
            for (std::size_t place = 5; place < costs.size(); ++place) {
                const Bits digit = hn::Load(tag, &costs[place].bits[lane]);
                hn::Store(hn::Xor(digit, carry), tag, &costs[place].bits[lane]);
                carry = hn::And(digit, carry);
            }
        }
        hn::Store(twos, tag, &costs[1].bits[lane]);
        hn::Store(fours, tag, &costs[2].bits[lane]);
        hn::Store(eights, tag, &costs[3].bits[lane]);
        hn::Store(sixteens, tag, &costs[4].bits[lane]);
    }
}

/// Strikes out the candidates whose cost has a one in this place, unless they all have.
void keep_lowest(std::span<const Numbers> costs, std::size_t place, std::vector<Row>& candidates,
                 std::vector<Row>& scratch) {
    Bits any = hn::Zero(tag);
    for (std::size_t block = 0; block < costs.size(); ++block) {
        for (std::size_t lane = 0; lane < row_lanes; lane += hn::Lanes(tag)) {
            const Bits kept = hn::AndNot(hn::Load(tag, &costs[block][place].bits[lane]),
                                         hn::Load(tag, &candidates[block].bits[lane]));
            hn::Store(kept, tag, &scratch[block].bits[lane]);
            any = hn::Or(any, kept);
        }
    }
    if (!hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)))) candidates.swap(scratch);
}

std::uint16_t first_one(std::span<const Row> rows) {
    std::size_t lane = 0;
    while (rows[lane / row_lanes].bits[lane % row_lanes] == 0) ++lane;
    return lane * 64 + std::countr_zero(rows[lane / row_lanes].bits[lane % row_lanes]);
}

std::vector<std::uint16_t> nearest_words(std::span<const Block> blocks, std::span<const Descriptor> descriptors) {
    std::vector<std::uint16_t> ids;
    ids.reserve(descriptors.size());
    // A block fits in the first-level cache and the whole index does not, so each block serves a batch of descriptors.
    constexpr std::size_t batch_size = 16;
    std::vector<Numbers> costs(batch_size * blocks.size());
    std::vector<Row> candidates(blocks.size());
    std::vector<Row> scratch(blocks.size());
    std::array<RowList, batch_size> lists;
    std::array<std::span<const std::uint16_t>, batch_size> rows;
    while (ids.size() < descriptors.size()) {
        const std::size_t batch = std::min(batch_size, descriptors.size() - ids.size());
        for (std::size_t i = 0; i < batch; ++i) rows[i] = list_rows(descriptors[ids.size() + i], lists[i]);
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            for (std::size_t i = 0; i < batch; ++i)
                find_costs(blocks[block], rows[i], costs[i * blocks.size() + block]);
        }
        for (std::size_t i = 0; i < batch; ++i) {
            std::ranges::transform(blocks, candidates.begin(), &Block::occupied);
            for (std::size_t place = std::tuple_size_v<Numbers>; place-- > 0;) {
                keep_lowest(std::span(costs).subspan(i * blocks.size(), blocks.size()), place, candidates, scratch);
            }
            ids.push_back(first_one(candidates));
        }
    }
    return ids;
}

}  // namespace
}  // namespace wrasse::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wrasse::features {

HWY_EXPORT(nearest_words);

WordIndex::WordIndex(const Vocabulary& vocabulary) {
    constexpr std::size_t block_words = 8 * sizeof(Row);
    blocks_.resize(hwy::DivCeil(vocabulary.size(), block_words));
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
        const auto put = [id](Row& row, bool value) {
            row.bits[id % block_words / 64] |= std::uint64_t{value} << id % 64;
        };
        Block& block = blocks_[id / block_words];
        unsigned ones = 0;
        for (std::size_t bit = 0; bit < descriptor_bits; ++bit) {
            const bool one = test_bit(vocabulary.words()[id], bit);
            put(block.zeros[bit], !one);
            ones += one;
        }
        for (std::size_t place = 0; place < block.ones.size(); ++place) put(block.ones[place], ones >> place & 1);
        put(block.occupied, true);
    }
}

std::vector<std::uint16_t> WordIndex::nearest(std::span<const Descriptor> descriptors) const {
    return HWY_DYNAMIC_DISPATCH(nearest_words)(blocks_, descriptors);
}

}  // namespace wrasse::features
#endif
