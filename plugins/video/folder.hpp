#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "reader.hpp"

namespace wrasse::video {

/// Orders names as people count: numbers by their value, letters without regard to case. No two names are equal.
bool naturally_before(std::string_view a, std::string_view b);

/// An image or a folder of them as it is, or else the folder's only subfolder that has images: they often lie one level
/// down, beside a dive's logs. Throws Unreadable.
std::filesystem::path locate_images(const std::filesystem::path& folder);

/// Such as "2 videos (a.mp4, ...)". Empty if it has none, or is no folder.
std::string videos_in(const std::filesystem::path& folder);

/// The images of a folder in natural order, or a single image, `fps` to the second.
class Folder : public Reader {
public:
    Folder(const std::filesystem::path& path, double fps, std::uint64_t first);

    std::optional<Picture> next() override;
    void skip(std::uint64_t frames) override;
    std::optional<std::uint64_t> length() const override { return names_.size(); }

private:
    Picture read(std::size_t index) const;

    std::filesystem::path folder_;
    std::vector<std::string> names_;
    double period_;  ///< ns
    std::size_t position_ = 0;
    std::optional<int> brightest_;
};

}  // namespace wrasse::video
