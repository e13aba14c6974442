#pragma once

#include "support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace wrasse::steering {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::read_file;
using ::testing::ThrowsMessage;
using testing::write_file;

/// A dark image of 32 x 32 with a light upright bar, which stands further left the greater `yaw` is.
inline void write_bar(const fs::path& file, int yaw) {
    std::string row(32, 40);
    row.replace(14 - 4 * yaw, 4, 4, char(200));
    std::string image = "P5\n32 32\n255\n";
    for (int y = 0; y < 32; ++y) image += row;
    write_file(file, image);
}

}  // namespace wrasse::steering
