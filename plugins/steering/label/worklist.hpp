#pragma once

#include "labels.hpp"

#include <deque>
#include <functional>
#include <span>

namespace wrasse::steering {

/// The frames still to label, and those done. The CSV is its only store, so a new list resumes where the last stopped.
/// A change that cannot be written throws, and changes nothing.
class Worklist {
public:
    struct Item {
        FrameId id;
        std::optional<Turn> turn{};  ///< The label that it has, or that was taken back.
        std::optional<double> uncertainty{};
        bool set_aside = false;  ///< An earlier sitting skipped it, so it waits behind the rest.
    };

    Worklist(std::filesystem::path csv, std::span<const FrameId> frames);

    /// Puts the least certain frames first, and last those for which `uncertainty` gives nothing.
    void rank(const std::function<std::optional<double>(const FrameId&)>& uncertainty);

    /// Null when none is left.
    const Item* current() const { return waiting_.empty() ? nullptr : &waiting_.front(); }
    /// The one after that, or null.
    const Item* following() const { return waiting_.size() < 2 ? nullptr : &waiting_[1]; }
    /// Labels the current frame, or with no turn skips it.
    void answer(const std::optional<Turn>& turn);
    /// Takes back the latest answer, or a label from an earlier sitting, and makes its frame the current one.
    void undo();

    const std::filesystem::path& csv() const { return csv_; }
    std::size_t waiting() const { return waiting_.size(); }
    std::size_t labelled() const;
    std::size_t skipped() const { return done_.size() - labelled(); }

private:
    std::filesystem::path csv_;
    std::deque<Item> waiting_;
    std::vector<Item> done_;  ///< The latest is last.
};

}  // namespace wrasse::steering
