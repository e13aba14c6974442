#include "album.hpp"

#include <wrasse/messages/opencv.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "common/jpeg.hpp"
#include "pictures.hpp"

namespace wrasse::report {

cv::Mat Photo::pixels() const { return jpeg.empty() ? as_mat(image) : common::decode_jpeg(jpeg); }

std::string Photo::full_jpeg() const {
    return jpeg.empty() ? common::encode_jpeg(as_mat(image), 95, common::Chroma::full) : jpeg;
}

void Album::add(const Observation& observation) {
    if (observation.image.width == 0 || observation.image.height == 0) return;
    Photo photo{observation.time, observation.frame, observation.topics, observation.image, {}, observation.place};
    photo.topics.word_given_topic = {};
    keep_for_summary(photo, observation.summary);
    follow_slowdown(photo, observation.surprise.q, observation.speed);
    samples_.offer([&] {
        const cv::Mat small = shrink(photo.pixels(), sample_side);
        photo.image =
            as_image(Array<std::uint8_t>{std::span{small.datastart, small.dataend}}, small.size(), small.channels());
        return photo;
    });
}

void Album::keep_for_summary(const Photo& photo, const Summary& summary) {
    kept_.emplace(photo.time, photo);
    std::map<std::int64_t, Photo> wanted;
    for (const SummaryMember& member : summary.members) wanted.insert(kept_.extract(member.time));
    for (const std::int64_t time : summary.candidates) wanted.insert(kept_.extract(time));
    kept_ = std::move(wanted);

    std::size_t bytes = 0;
    for (auto& [time, kept] : std::views::reverse(kept_)) {
        bytes += kept.image.data.size();
        if (bytes > raw_bytes_ && kept.jpeg.empty()) {
            kept.jpeg = kept.full_jpeg();
            kept.image = {};
        }
    }
}

void Album::follow_slowdown(const Photo& photo, double q, double speed) {
    if (!lingers(present_.has_value(), speed)) return present_.reset();
    if (!present_) present_ = Slowdown{.begin = photo.time, .q = std::fmax(q, 0), .peak = photo};
    present_->end = photo.time;
    if (q > present_->q) {
        present_->q = q;
        present_->peak = photo;
    }
    if (!slowdowns_.empty() && slowdowns_.back().begin == present_->begin) slowdowns_.pop_back();
    slowdowns_.push_back(*present_);
    if (slowdowns_.size() > most_slowdowns) slowdowns_.erase(std::ranges::min_element(slowdowns_, {}, &Slowdown::q));
}

const Photo* Album::find(std::int64_t time) const {
    const auto found = kept_.find(time);
    return found == kept_.end() ? nullptr : &found->second;
}

std::vector<const Photo*> Album::evenly_spaced(std::size_t count) const {
    count = std::min(count, samples().size());
    const std::size_t stride = samples_.stride();
    std::vector<const Photo*> photos;
    for (std::size_t part = 0; part < count; ++part) {
        const std::size_t middle = (2 * part + 1) * samples_.offered() / (2 * count);
        photos.push_back(&samples()[std::min((middle + stride / 2) / stride, samples().size() - 1)]);
    }
    return photos;
}

}  // namespace wrasse::report
