#pragma once

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/steering.hpp>

#include <filesystem>
#include <fstream>

namespace wrasse::sim {

/// Writes images to `frames/`, and their classes to the `labels.csv` that `wrasse train` reads.
class Collector {
public:
    explicit Collector(std::filesystem::path folder);

    void add(const Image& image, const Steering& label);
    std::size_t count() const { return count_; }

private:
    std::filesystem::path folder_;
    std::ofstream labels_;
    std::size_t count_ = 0;
};

}  // namespace wrasse::sim
