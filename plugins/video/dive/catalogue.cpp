#include "dive/catalogue.hpp"

#include "dive/sensor_topic.hpp"
#include "ros_image.hpp"

#include <wrasse/mcap/bag_address.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace wrasse::video {
namespace {

bool mentions(std::string text, std::initializer_list<std::string_view> words) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return std::ranges::any_of(words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

std::optional<Feed> camera_named(const std::string& name) {
    if (mentions(name, {"down", "below", "bottom"})) return Feed::down;
    if (mentions(name, {"left"})) return Feed::left;
    if (mentions(name, {"right"})) return Feed::right;
    return {};
}

}  // namespace

Catalogue::Catalogue(const std::vector<std::filesystem::path>& files) {
    for (const auto& file : files) {
        const auto bag = open_bag(file);
        for (const Bag::Connection& connection : bag->connections()) topics_.emplace(connection.topic, connection);
        if (const std::string graph = bag->graph(); !graph.empty()) read_graph(graph);
    }
}

void Catalogue::read_graph(const std::string& json) try {
    is_from_wrasse_ = true;
    for (const auto nodes = nlohmann::json::parse(json).at("nodes"); const auto& [path, node] : nodes.items()) {
        is_simulated_ |= node.value("type", "") == "sim.camera";
        std::string topic = "/" + path + "/image";
        std::ranges::replace(topic, '-', '_');
        for (const char* place : {"/params/mount", "/defaults/mount", "/params/uri", "/defaults/uri"}) {
            const std::string value = node.value(nlohmann::json::json_pointer{place}, "");
            // A file's path, such as one under Downloads, says nothing of the camera.
            if (!value.empty() && !value.starts_with('/')) cameras_[topic] = value;
        }
    }
} catch (const nlohmann::json::exception&) {
    throw std::runtime_error{"the graph that it holds is damaged"};
}

std::optional<Feed> Catalogue::camera_of(const std::string& topic) const {
    const auto known = cameras_.find(topic);
    const auto by_settings = known != cameras_.end() ? camera_named(known->second) : std::nullopt;
    return by_settings ? by_settings : camera_named(topic);
}

std::vector<std::string> Catalogue::suiting(Feed feed) const {
    std::vector<std::string> names;
    for (const auto& [topic, connection] : topics_) {
        if (is_camera(feed) ? holds_images(connection) : holds_readings(feed, connection)) names.push_back(topic);
    }
    return names;
}

std::optional<std::string> Catalogue::choose(Feed feed, const std::string& wanted) const {
    if (wanted == "none") return {};
    std::vector<std::string> choices = suiting(feed);
    if (!wanted.empty()) {
        if (std::string topic = mcap::absolute_topic(wanted); std::ranges::count(choices, topic) > 0) return topic;
        throw std::runtime_error{fmt::format("it has no topic {} that suits '{}'; set that to one of: {}none", wanted,
                                             name_of(feed),
                                             choices.empty() ? "" : fmt::format("{}, ", fmt::join(choices, ", ")))};
    }
    std::erase_if(choices, [&](const std::string& topic) {
        if (is_camera(feed)) return mentions(topic, {"depth", "classes"}) || camera_of(topic) != feed;
        if (feed == Feed::altitude) return !mentions(topic, {"alt"});
        if (feed == Feed::truth) return !topic.ends_with("/truth");
        return topics_.at(topic).type.starts_with("std_msgs/");  // A bare number could be anything.
    });
    // Of two cameras on one mount, the one that is named for it.
    const auto is_unnamed = [&](const std::string& topic) { return camera_named(topic) != feed; };
    if (!std::ranges::all_of(choices, is_unnamed)) std::erase_if(choices, is_unnamed);
    if (choices.size() > 1) {
        throw std::runtime_error{fmt::format("several topics could be '{}'; set that to one of: {}, none",
                                             name_of(feed), fmt::join(choices, ", "))};
    }
    return choices.empty() ? std::nullopt : std::optional{choices[0]};
}

std::optional<std::string> Catalogue::unnamed_camera() const {
    std::vector<std::string> choices = suiting(Feed::left);
    std::erase_if(choices,
                  [&](const std::string& topic) { return mentions(topic, {"depth", "classes"}) || camera_of(topic); });
    if (is_from_wrasse_ && std::ranges::count(choices, "/camera/image") > 0) return "/camera/image";
    return choices.size() == 1 ? std::optional{choices[0]} : std::nullopt;
}

}  // namespace wrasse::video
