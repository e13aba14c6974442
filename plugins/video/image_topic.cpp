#include "image_topic.hpp"

#include <wrasse/mcap/bag_address.hpp>

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ros1_records.hpp"
#include "ros_image.hpp"

namespace wrasse::video {
namespace {

/// The number of frames on each image topic.
using Topics = std::map<std::string, std::uint64_t>;

/// A recording's own camera: the node `camera`, or else the only one of that name in a subgraph.
std::optional<std::string> topic_of_camera(const Topics& topics) {
    std::vector<std::string> found;
    for (const auto& [topic, frames] : topics) {
        const std::string_view node = std::string_view(topic).substr(0, topic.rfind('/'));
        if (topic == "/camera/image") return topic;
        if (node.ends_with("/camera")) found.push_back(topic);
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::string choose_topic(const Topics& topics, const Address& address, bool is_from_wrasse) {
    if (topics.empty()) throw Unreadable("it has no sensor_msgs Image or CompressedImage messages");
    if (topics.contains(address.topic)) return address.topic;
    if (address.topic.empty()) {
        if (topics.size() == 1) return topics.begin()->first;
        if (const auto camera = topic_of_camera(topics); camera && is_from_wrasse) return *camera;
    }
    std::vector<std::string> choices;
    for (const auto& [topic, frames] : topics) {
        choices.push_back(fmt::format("{} ({} frame{})", topic, frames, frames == 1 ? "" : "s"));
    }
    throw Unreadable(fmt::format("it has {}; choose from {}, as in {}#{}",
                                 address.topic.empty() ? "several image topics" : "no images on " + address.topic,
                                 fmt::join(choices, ", "), address.name, topics.begin()->first));
}

}  // namespace

std::unique_ptr<Bag> open_bag(const std::filesystem::path& file) {
    mcap::Window window(file);
    const std::string_view start = mcap::as_text(window.at(0, std::min<std::uint64_t>(window.size(), 16)));
    if (start.starts_with(ros1::magic)) return open_ros1_bag(file);
    // A split bag's last file may be empty.
    if (start.starts_with("\x89MCAP") || start.empty()) return open_mcap_bag(file);
    const std::string name = file.filename();
    if (start.starts_with("SQLite") || start.starts_with("\x28\xb5\x2f\xfd")) {
        throw Unreadable(name + " is stored as SQLite or compressed whole; make it plain MCAP with `ros2 bag convert`");
    }
    throw Unreadable(name + " is neither an MCAP file nor a ROS 1 bag of version 2.0");
}

ImageTopic::ImageTopic(const Address& address, const ReadContext& context, std::uint64_t first) try
    : context_(context) {
    std::vector<Topics> of_parts;
    Topics all;
    for (const auto& file : mcap::BagAddress(address.location).files()) {
        bag_ = open_bag(file);
        parts_.push_back({file});
        Topics& topics = of_parts.emplace_back();
        for (const Bag::Connection& connection : bag_->connections()) {
            if (!holds_images(connection)) continue;
            topics[connection.topic] += connection.messages;
            all[connection.topic] += connection.messages;
        }
    }
    topic_ = choose_topic(all, address, bag_ && bag_->is_from_wrasse());
    if (address.topic.empty() && all.size() > 1) context_.note(fmt::format("reading {}#{}", address.shown, topic_));
    for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].frames = of_parts[i][topic_];
    bag_->select(topic_);
    if (parts_.size() > 1) bag_.reset();
    ImageTopic::skip(first);
} catch (const std::runtime_error& error) {
    throw Unreadable(error.what());
}

ImageTopic::ImageTopic(std::vector<Part> parts, std::string topic, const ReadContext& context)
    : context_(context), parts_(std::move(parts)), topic_(std::move(topic)) {}

Bag& ImageTopic::bag() {
    if (!bag_) {
        bag_ = open_bag(parts_[part_].file);
        bag_->select(topic_);
    }
    return *bag_;
}

void ImageTopic::leave_part() {
    bag_.reset();
    position_ = 0;
    ++part_;
}

std::optional<Picture> ImageTopic::read() {
    for (; part_ < parts_.size(); leave_part()) {
        const std::string name = parts_[part_].file.filename();
        Bag& source = bag();
        Picture picture;
        try {
            const auto message = source.next();
            if (!message) {
                if (!source.is_cut_off()) continue;
                if (position_ < parts_[part_].frames) throw mcap::Damage("the file is damaged");
                context_.warn(name + " was cut short or never closed; it is read up to there");
                continue;
            }
            picture = decode_ros_image(*message);
            // Some drivers leave every stamp at zero.
            if (!first_log_time_) first_log_time_ = message->log_time;
            if (picture.time == 0) picture.time = static_cast<std::uint64_t>(message->log_time) - *first_log_time_;
        } catch (const mcap::Damage& error) {
            picture.fault = error.what();
        } catch (const Unreadable& error) {
            picture.fault = error.what();
        }
        ++position_;
        picture.source = name;
        return picture;
    }
    return std::nullopt;
}

std::optional<Picture> ImageTopic::next() {
    std::optional<Picture> picture = read();
    if (!picture || !picture->pixels) return picture;
    if (!brightest_ && brightest_of_16_bits(*picture->pixels)) brightest_ = sample_brightest();
    picture->brightest = brightest_.value_or(0);
    return picture;
}

void ImageTopic::skip(std::uint64_t frames) {
    for (; frames > 0 && part_ < parts_.size(); leave_part()) {
        const std::uint64_t left = parts_[part_].frames - std::min(position_, parts_[part_].frames);
        if (frames <= left) {
            bag().skip(frames);
            position_ += frames;
            return;
        }
        frames -= left;
    }
}

std::optional<std::uint64_t> ImageTopic::length() const {
    std::uint64_t frames = 0;
    for (const Part& part : parts_) frames += part.frames;
    return frames;
}

int ImageTopic::sample_brightest() const {
    const ReadContext quiet;
    ImageTopic sampler(parts_, topic_, quiet);
    std::uint64_t position = 0;
    return brightest_of_sample(*length(), [&](std::uint64_t index) {
        sampler.skip(index - position);
        position = index + 1;
        return sampler.read().value_or(Picture{});
    });
}

}  // namespace wrasse::video
