#pragma once

#include "ruler.hpp"

namespace wrasse::summary {

struct UniformState {
    Array<View> pool{};
    std::uint64_t seen = 0, stride = 1;
};
WRASSE_MESSAGE(UniformState, "wrasse_summary/UniformState", "A uniform summary", pool, seen, stride);

/// Views evenly spaced over the frames so far: the paper's baseline (Fig. 5b).
///
/// It chooses them from a bounded pool of one frame in `stride`, which doubles whenever the pool is full.
class UniformSummary {
public:
    using State = UniformState;

    UniformSummary(std::size_t size, Ruler ruler) : size_{size}, ruler_{ruler} {}

    Surprise observe(const View& view, const Model& model);
    Views members() const;
    std::vector<std::int64_t> candidates() const;

    State state() const { return {pool_, seen_, stride_}; }
    void restore(const State& state);

private:
    bool is_member(std::size_t index) const;

    std::size_t size_;
    Ruler ruler_;
    Views pool_;
    std::uint64_t seen_ = 0;
    std::uint64_t stride_ = 1;
};

}  // namespace wrasse::summary
