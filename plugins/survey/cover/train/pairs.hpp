/// Which mask goes with which image, and which images may be parted in validation.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace wrasse::survey {

struct Pair {
    std::filesystem::path image, mask;
};

struct Pairing {
    std::vector<Pair> pairs;  ///< In the order of the images' paths
    std::vector<std::filesystem::path> lone_images, lone_masks;

    /// Adds the pictures of two folders and of those below them. A mask has its image's place and name, in any letter
    /// case and with any extension, perhaps followed by the image's extension or a word such as "_mask".
    /// Throws WrongCall if that leaves a choice.
    void add(const std::filesystem::path& images, const std::filesystem::path& masks);
};

/// For each pair, the photo that `pattern` finds in its image's name: the first group, or else the whole match.
std::vector<std::string> photos_by_pattern(std::span<const Pair> pairs, const std::string& pattern);

/// For each pair, the beginning of its image's path: the shortest that leaves no more than two thirds of them alike.
/// Tiles of a photo, and frames of a dive, have names that begin alike.
std::vector<std::string> photos_by_prefix(std::span<const Pair> pairs);

/// For each of `photos`, one of at most `count` folds, counted from 0 with none left empty. A fold holds whole photos
/// that are neighbours by name.
std::vector<int> folds_of(std::span<const std::string> photos, int count);

}  // namespace wrasse::survey
