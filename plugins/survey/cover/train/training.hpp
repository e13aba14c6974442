#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace wrasse::survey {

/// The options of `wrasse train cover`.
struct CoverRequest {
    std::vector<std::filesystem::path> images, masks;
    std::vector<std::string> coral, ignore;
    std::filesystem::path out, from;
    std::string photo;
    int folds = 5;
    std::uint64_t seed = 0;
};

/// Writes the classifier and its report. Throws WrongCall for a fault in the request or in its files.
void train_cover(const CoverRequest& request);

}  // namespace wrasse::survey
