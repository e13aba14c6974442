#include "cover/train/pairs.hpp"

#include "common/tool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>

namespace wrasse::survey {
namespace {

namespace fs = std::filesystem;

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

bool is_picture(const fs::path& file) {
    static const std::set<std::string> extensions{".bmp", ".gif", ".jpeg", ".jpg",  ".pbm", ".pgm",
                                                  ".png", ".ppm", ".tif",  ".tiff", ".webp"};
    return extensions.contains(lower_case(file.extension()));
}

/// Leaves out hidden files, and the folder `other`.
std::set<fs::path> pictures_under(const fs::path& folder, const fs::path& other) {
    std::set<fs::path> pictures;
    for (fs::recursive_directory_iterator entry{folder}, end; entry != end; ++entry) {
        if (entry->path().filename().string().starts_with('.') ||
            (entry->is_directory() && fs::equivalent(*entry, other))) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory() && is_picture(*entry)) {
            pictures.insert(*entry);
        }
    }
    return pictures;
}

std::string key_of(const fs::path& file, const fs::path& folder) {
    return lower_case(file.lexically_relative(folder).replace_extension());
}

common::WrongCall ambiguity(const fs::path& one, const fs::path& other) {
    return common::WrongCall{
        fmt::format("'{}' and '{}' have one name; remove or rename one", one.string(), other.string())};
}

}  // namespace

void Pairing::add(const fs::path& images, const fs::path& masks) {
    if (fs::equivalent(images, masks)) throw common::WrongCall{"the masks need a folder of their own"};
    std::map<std::string, Pair> by_key;
    for (const fs::path& image : pictures_under(images, masks)) {
        const auto [entry, is_new] = by_key.emplace(key_of(image, images), Pair{image, {}});
        if (!is_new) throw ambiguity(entry->second.image, image);
    }
    static const std::regex last_word{"[-_. ][a-z]+$"};
    for (const fs::path& mask : pictures_under(masks, images)) {
        std::string key = key_of(mask, masks);
        for (int words = 0; words < 2 && !by_key.contains(key); ++words) key = std::regex_replace(key, last_word, "");
        const auto entry = by_key.find(key);
        if (entry == by_key.end()) {
            lone_masks.push_back(mask);
        } else if (entry->second.mask.empty()) {
            entry->second.mask = mask;
        } else {
            throw ambiguity(entry->second.mask, mask);
        }
    }
    for (const auto& [key, pair] : by_key) {
        if (pair.mask.empty()) {
            lone_images.push_back(pair.image);
        } else {
            pairs.push_back(pair);
        }
    }
    std::ranges::sort(pairs, {}, &Pair::image);
}

std::vector<std::string> photos_by_pattern(std::span<const Pair> pairs, const std::string& pattern) {
    std::regex expression;
    try {
        expression = pattern;
    } catch (const std::regex_error& fault) {
        throw common::WrongCall{fmt::format("--photo '{}' is no regular expression: {}", pattern, fault.what())};
    }
    std::vector<std::string> photos;
    for (const Pair& pair : pairs) {
        const std::string name = pair.image.stem();
        std::smatch match;
        if (!std::regex_search(name, match, expression)) {
            throw common::WrongCall{fmt::format("--photo '{}' finds nothing in the name '{}'", pattern, name)};
        }
        photos.push_back(match[match.size() > 1 ? 1 : 0]);
    }
    return photos;
}

std::vector<std::string> photos_by_prefix(std::span<const Pair> pairs) {
    std::vector<std::string> photos(pairs.size());
    for (std::size_t length = 1;; ++length) {
        std::map<std::string, std::size_t> sizes;
        std::size_t largest = 0;
        bool longer = false;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            photos[i] = pairs[i].image.string().substr(0, length);
            largest = std::max(largest, ++sizes[photos[i]]);
            longer = longer || photos[i].size() == length;
        }
        if (3 * largest <= 2 * pairs.size() || !longer) return photos;
    }
}

std::vector<int> folds_of(std::span<const std::string> photos, int count) {
    std::map<std::string, std::size_t> sizes;
    for (const std::string& photo : photos) ++sizes[photo];
    std::map<std::string, int> fold_of;
    int fold = 0;
    std::size_t in_fold = 0, left = photos.size();  // Those of this fold are among those left
    for (const auto& [photo, size] : sizes) {
        // A photo opens the next fold if most of it would be beyond this one's share.
        if (in_fold > 0 && (2 * in_fold + size) * (count - fold) > 2 * left) {
            ++fold;
            left -= std::exchange(in_fold, 0);
        }
        fold_of[photo] = fold;
        in_fold += size;
    }
    std::vector<int> folds;
    for (const std::string& photo : photos) folds.push_back(fold_of[photo]);
    return folds;
}

}  // namespace wrasse::survey
