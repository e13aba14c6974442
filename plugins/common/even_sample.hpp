#pragma once

#include <cstddef>
#include <vector>

namespace wrasse::common {

/// One item in `stride` of a stream of any length. The stride doubles whenever there would be more than `most`.
template <class T>
class EvenSample {
public:
    explicit EvenSample(std::size_t most) : most_{most} {}

    /// Calls `make` for the next item only if the sample wants it.
    void offer(auto make) {
        if (offered_++ % stride_ != 0) return;
        items_.push_back(make());
        if (items_.size() <= most_) return;
        for (std::size_t i = 2; i < items_.size(); i += 2) items_[i / 2] = std::move(items_[i]);
        items_.resize((items_.size() + 1) / 2);
        stride_ *= 2;
    }

    const std::vector<T>& items() const { return items_; }
    std::size_t offered() const { return offered_; }
    std::size_t stride() const { return stride_; }

private:
    std::size_t most_;
    std::vector<T> items_;
    std::size_t offered_ = 0;
    std::size_t stride_ = 1;
};

}  // namespace wrasse::common
