#include "graph/order.hpp"

#include <algorithm>
#include <cstdint>

namespace wrasse {
namespace {

/// Tarjan's algorithm. It completes a component only after all that the component reaches: here, its predecessors.
class Search {
public:
    explicit Search(const std::vector<std::vector<std::size_t>>& predecessors)
        : predecessors_{predecessors}, depth_(predecessors.size(), unseen) {}

    /// Returns the least depth of an unfinished vertex that `vertex` reaches.
    std::size_t visit(std::size_t vertex) {
        if (depth_[vertex] != unseen) return depth_[vertex];
        const std::size_t depth = depth_[vertex] = stack_.size();
        stack_.push_back(vertex);
        std::size_t lowest = depth;
        for (const std::size_t predecessor : predecessors_[vertex]) lowest = std::min(lowest, visit(predecessor));
        if (lowest < depth) return lowest;

        auto& component = found.emplace_back(stack_.begin() + static_cast<std::ptrdiff_t>(depth), stack_.end());
        stack_.resize(depth);
        std::ranges::sort(component);
        for (const std::size_t member : component) depth_[member] = finished;
        return finished;
    }

    std::vector<std::vector<std::size_t>> found;

private:
    static constexpr std::size_t unseen = SIZE_MAX;
    static constexpr std::size_t finished = SIZE_MAX - 1;

    const std::vector<std::vector<std::size_t>>& predecessors_;
    std::vector<std::size_t> depth_;
    std::vector<std::size_t> stack_;
};

}  // namespace

std::vector<std::vector<std::size_t>> components(const std::vector<std::vector<std::size_t>>& predecessors) {
    Search search{predecessors};
    for (std::size_t vertex = 0; vertex < predecessors.size(); ++vertex) search.visit(vertex);
    return std::move(search.found);
}

}  // namespace wrasse
