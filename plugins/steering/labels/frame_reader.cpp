#include "frame_reader.hpp"

#include "common/footage.hpp"

#include <wrasse/messages/opencv.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace wrasse::steering {

FrameReader::FrameReader() = default;
FrameReader::~FrameReader() = default;

cv::Mat FrameReader::read(const FrameId& id) {
    // Past this many frames, seeking is quicker than decoding.
    constexpr std::uint32_t reach = 60;
    const std::uint32_t wanted = id.frame.value_or(0);
    if (source_ && id.frame && id.file == position_.file && wanted >= *position_.frame &&
        wanted - *position_.frame <= reach) {
        cv::Mat image;
        while (source_ && *position_.frame <= wanted) image = next();
        if (source_) return image;
    }
    try {
        open(id);
        cv::Mat image = next();
        if (!source_) throw std::runtime_error(fmt::format("frame {} of {} is damaged", wanted, id.file.string()));
        if (!id.frame && !next().empty()) {
            throw std::runtime_error(id.file.string() + " is a video: give the number of a frame, from 0");
        }
        return image;
    } catch (const std::runtime_error& error) {
        if (std::string_view{error.what()}.find("it ends before frame") != std::string_view::npos) return {};
        throw;
    }
}

void FrameReader::open(const FrameId& id) {
    source_.reset();
    if (!common::is_stored_footage(id.file)) throw std::runtime_error("there is no file " + id.file.string());
    source_ = common::open_footage(id.file, id.frame.value_or(0), 1);
    position_ = {id.file, id.frame.value_or(0)};
}

cv::Mat FrameReader::next() {
    auto source = std::move(source_);
    const auto images = source->clear().produce(1).sent<Image>("image");
    if (images.empty()) return {};
    ++*position_.frame;
    // The node passes over a damaged frame, after which counting would give each label the wrong picture.
    const auto tells_of_damage = [](const std::string& warning) {
        return warning.starts_with("skipped corrupt frame");
    };
    if (std::ranges::none_of(source->warnings(), tells_of_damage)) source_ = std::move(source);
    return as_mat(images.front()).clone();
}

}  // namespace wrasse::steering
