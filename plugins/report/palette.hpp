#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wrasse::report {

/// The colour of each topic. Only a few colours can be told apart, so lesser topics share a grey.
class Palette {
public:
    /// Okabe and Ito's set for colour-blind readers, with an indigo in place of its black, as 0xRRGGBB. The two
    /// that are most like others come last.
    static constexpr std::array<std::uint32_t, 8> colours{0xd55e00, 0x56b4e9, 0x009e73, 0xf0e442,
                                                          0xcc79a7, 0x4b3fb5, 0xe69f00, 0x0072b2};
    static constexpr std::uint32_t grey = 0xa9b0b3;

    /// Colours the topics with the most weight, in the order of their numbers.
    explicit Palette(std::span<const double> weights);

    /// Colours every topic, repeating the set, for when their weights are not yet known.
    static Palette repeating(std::size_t topics);

    std::uint32_t rgb(std::size_t topic) const { return topic < rgb_.size() ? rgb_[topic] : grey; }

    /// The topics that are not grey, by number.
    const std::vector<std::size_t>& coloured() const { return coloured_; }
    bool has_grey() const { return coloured_.size() < rgb_.size(); }

private:
    std::vector<std::uint32_t> rgb_;
    std::vector<std::size_t> coloured_;
};

std::string css_colour(std::uint32_t rgb);

/// The indices of the `count` largest weights, largest first.
std::vector<std::size_t> heaviest(std::span<const double> weights, std::size_t count);

}  // namespace wrasse::report
