#pragma once

#include <wrasse/messages/topics.hpp>

#include <random>
#include <span>
#include <vector>

namespace wrasse::common {

/// Which of `cells` equal parts of `length` holds `position`, or is nearest to it.
int cell_along(double position, double length, int cells);

/// The topics of one frame's words under a later model.
///
/// Topics change their meaning as they are learned, so the labels that a frame got on arrival would not match those
/// of later frames. This is Eq. 4 with the model held fixed and expected counts in place of samples.
class Labelling {
public:
    /// Keeps the frame's own labels if `latest` carries no model for its words. Each word gets its likeliest topic or,
    /// given `random`, one drawn by their probabilities.
    Labelling(const Topics& frame, const Topics& latest, std::mt19937_64* random = nullptr);

    std::span<const std::uint8_t> labels() const { return labels_; }

    /// Each topic's share of the frame's words.
    std::vector<float> shares() const;

    struct Patch {
        double x = 0, y = 0;  ///< Of its centre, as shares of the frame's width and height.
        double purity = 0;    ///< The topic's share of the words there.
    };
    /// For each topic, the cell where it is purest.
    std::vector<Patch> purest_patches() const;

    /// A cell's side, as a share of the frame's longer side.
    static constexpr double cell_side = 1.0 / 8;

private:
    void infer(const Words& words, std::span<const float> word_given_topic, std::mt19937_64* random);
    std::vector<float> neighbourhoods(const std::vector<float>& counts) const;

    std::size_t topics_;
    int columns_ = 1;
    int rows_ = 1;
    std::vector<std::size_t> cells_;  ///< Of each word.
    std::vector<std::uint8_t> labels_;
};

}  // namespace wrasse::common
