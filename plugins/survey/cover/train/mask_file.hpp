#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <opencv2/core/mat.hpp>

namespace wrasse::survey {

/// What a mask holds at one pixel. A user may know it by its number or by its colour.
struct MaskValue {
    static constexpr int no_number = -1;

    int number = no_number;    ///< An index into a palette, or a level of grey
    std::uint32_t colour = 0;  ///< 0xRRGGBB

    auto operator<=>(const MaskValue&) const = default;
};

/// Calls `translate(value, count)` for each run of equal pixels, and returns what it gave for each pixel. A transparent
/// pixel with no index is black. Throws if the file is unreadable, or its compression has blurred its values.
cv::Mat1b read_mask(const std::filesystem::path& file, const std::function<std::uint8_t(MaskValue, int)>& translate);

}  // namespace wrasse::survey
