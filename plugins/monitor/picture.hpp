/// Images and their topics, made small enough for a tether.
#pragma once

#include "common/jpeg_codec.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/topics.hpp>

#include <string>
#include <vector>

namespace wrasse::monitor {

/// Throws if the image is empty, or is not mono8 or bgr8.
common::Pixels pixels_of(const Image& image);

/// Shrunk by the least whole factor that leaves no side above `longest`.
std::string small_jpeg(const common::Pixels& pixels, int longest);

/// For each cell of a grid over an image, the topic whose words lie thickest around it, as the report finds them.
struct TopicRegions {
    static constexpr int none = -1;

    explicit TopicRegions(const Topics& topics);

    int columns = 0;
    int rows = 0;
    std::vector<int> runs;  ///< Row after row: a topic or `none`, then how many cells have it, and so on
};

}  // namespace wrasse::monitor
