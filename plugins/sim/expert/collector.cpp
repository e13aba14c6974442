#include "collector.hpp"

#include "expert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

namespace wrasse::sim {
namespace {

void write_through(std::ofstream& stream, std::string_view bytes, const std::filesystem::path& file) {
    if (!(stream << bytes << std::flush))
        throw std::system_error{errno, std::generic_category(), "cannot write " + file.string()};
}

/// Netpbm's format keeps every pixel as it is, and costs no time to write or read.
std::string as_ppm(const Image& image) {
    const int count = channels(image);
    std::string bytes = fmt::format("P6\n{} {}\n255\n", image.width, image.height);
    for (std::size_t y = 0; y < image.height; ++y) {
        const std::uint8_t* pixel = image.data.data() + y * image.step;
        for (std::size_t x = 0; x < image.width; ++x, pixel += count) {
            for (const int channel : {2, 1, 0}) bytes += static_cast<char>(pixel[channel % count]);
        }
    }
    return bytes;
}

}  // namespace

Collector::Collector(std::filesystem::path folder) : folder_{std::move(folder)} {
    if (!create_directory(folder_ / "frames")) throw std::runtime_error{"a run can have only one sim.collector"};
    labels_.open(folder_ / "labels.csv");
    write_through(labels_, "file,frame,yaw,pitch,version,labeller\n", folder_ / "labels.csv");
}

void Collector::add(const Image& image, const Steering& label) {
    const std::string name = fmt::format("frames/{:06}.ppm", count_++);
    std::ofstream file{folder_ / name, std::ios::binary};
    write_through(file, as_ppm(image), folder_ / name);
    write_through(labels_, fmt::format("{},,{},{},1,simulator\n", name, likeliest(label.yaw), likeliest(label.pitch)),
                  folder_ / "labels.csv");
}

}  // namespace wrasse::sim
