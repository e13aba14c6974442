#include "worklist.hpp"

#include <algorithm>
#include <set>

namespace wrasse::steering {

Worklist::Worklist(std::filesystem::path csv, std::span<const FrameId> frames) : csv_(std::move(csv)) {
    std::set<FrameId> unseen(frames.begin(), frames.end());
    std::vector<Label> labels = exists(csv_) ? read_labels(csv_) : std::vector<Label>{};
    std::ranges::sort(labels, {}, &Label::line);
    std::vector<Item> set_aside;
    for (const Label& label : labels) {
        if (unseen.erase(label.id) == 0) continue;
        (label.turn ? done_ : set_aside).push_back({.id = label.id, .turn = label.turn, .set_aside = !label.turn});
    }
    for (const FrameId& id : frames) {
        if (unseen.erase(id) > 0) waiting_.push_back({id});
    }
    waiting_.insert(waiting_.end(), set_aside.begin(), set_aside.end());
}

void Worklist::rank(const std::function<std::optional<double>(const FrameId&)>& uncertainty) {
    for (Item& item : waiting_) item.uncertainty = uncertainty(item.id);
    std::ranges::stable_sort(waiting_, std::greater{},
                             [](const Item& item) { return std::pair{!item.set_aside, item.uncertainty}; });
}

void Worklist::answer(const std::optional<Turn>& turn) {
    if (waiting_.empty()) return;
    append_label(csv_, waiting_.front().id, turn);
    done_.emplace_back(std::move(waiting_.front())).turn = turn;
    waiting_.pop_front();
}

void Worklist::undo() {
    if (done_.empty()) return;
    if (done_.back().turn) append_label(csv_, done_.back().id, std::nullopt);
    waiting_.push_front(std::move(done_.back()));
    done_.pop_back();
}

std::size_t Worklist::labelled() const {
    return std::ranges::count_if(done_, [](const Item& item) { return item.turn.has_value(); });
}

}  // namespace wrasse::steering
