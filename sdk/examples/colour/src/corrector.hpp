/// Undoes the water's colour cast and veil. It knows nothing of graphs.
#pragma once

#include <wrasse/messages/image.hpp>

#include <array>
#include <span>

namespace colour {

/// Running statistics of the scene, in blue, green and red, where 1 is full brightness.
struct Cast {
    std::array<double, 3> mean{};
    std::array<double, 3> square{};  ///< The mean of the square
    double borrowed = 0;             ///< The mean of green (1 - red)
    double borrowed_square = 0;
    double borrowed_by_red = 0;  ///< The mean of its product with red
    bool is_known = false;
};
WRASSE_MESSAGE(Cast, "colour_msgs/Cast", "The colour of the water, as learned so far", mean, square, borrowed,
               borrowed_square, borrowed_by_red, is_known);

/// Moves `cast` towards that of a bgr8 image, by `weight` from 0 to 1.
void learn(Cast& cast, const wrasse::Image& image, double weight);

/// Water takes red first, so where red is weak it first borrows detail from green. Each channel is then shifted to a
/// common mean, which removes the cast, and stretched to a common spread, which removes the veil.
class Corrector {
public:
    /// `contrast` is the least standard deviation to reach, and `max_gain` keeps noise down where there is nothing to
    /// see.
    Corrector(const Cast& cast, double contrast, double max_gain);

    void correct(std::span<const std::uint8_t> bgr, std::uint8_t* corrected) const;

private:
    float loan_ = 0;
    std::array<float, 3> gain_{}, offset_{};
};

}  // namespace colour
