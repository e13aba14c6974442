#include "camera.hpp"

#include "picture.hpp"

#include <wrasse/messages/steering.hpp>

#include <nlohmann/json.hpp>

#include <ranges>

namespace wrasse::monitor {

void Reel::add(Encoded message) {
    const Time time = message.time;
    messages_[time] = std::move(message);
    std::size_t bytes = 0;
    for (const auto& each : messages_) bytes += each.second.bytes.size();
    while (messages_.size() > most_messages || (bytes > most_bytes && messages_.size() > 1)) {
        bytes -= messages_.begin()->second.bytes.size();
        messages_.erase(messages_.begin());
    }
}

void Reel::forget_before(Time time, std::ptrdiff_t spare) {
    const std::ptrdiff_t older = std::distance(messages_.begin(), messages_.lower_bound(time));
    if (older > spare) messages_.erase(messages_.begin(), std::next(messages_.begin(), older - spare));
}

const Encoded* Reel::at(Time time) const {
    const auto found = messages_.find(time);
    return found == messages_.end() ? nullptr : &found->second;
}

void Camera::add(Encoded message) {
    Reel& reel = message.is<Image>() ? frames_ : message.is<Topics>() ? topics_ : steering_;
    reel.add(std::move(message));
}

void Camera::tidy(Time needed) {
    // Each reel may have lost other messages, so the latest time that they share can lie a little way back.
    constexpr std::ptrdiff_t spare = 3;
    for (const Reel* reel : {&frames_, &topics_, &steering_}) {
        if (!reel->messages().empty()) needed = std::min(needed, reel->messages().rbegin()->first);
    }
    for (Reel* reel : {&frames_, &topics_, &steering_}) reel->forget_before(needed, spare);
}

int Camera::overlays_of(Time time) const { return (topics_.at(time) != nullptr) + (steering_.at(time) != nullptr); }

const std::optional<Slide>& Camera::slide(Detail detail, Clock::time_point now) {
    Screen& screen = screens_[detail];
    if (frames_.messages().empty() || now < screen.made + least_interval) return screen.slide;

    const Encoded* best = &frames_.messages().rbegin()->second;
    for (const auto& [time, frame] : std::views::reverse(frames_.messages())) {
        if (overlays_of(time) > overlays_of(best->time)) best = &frame;
        if (now > frame.arrived + overlay_patience) break;
    }
    if (const std::pair choice{best->time, overlays_of(best->time)}; choice > screen.frame_and_overlays) {
        ++slides_made_;
        screen = {Slide{slides_made_, render(*best, detail, slides_made_)}, choice, now};
    }
    return screen.slide;
}

std::string Camera::render(const Encoded& frame, Detail detail, std::uint64_t serial) const {
    const auto image = frame.as<Image>();
    Json caption{
        {"serial", serial}, {"time_s", to_seconds(frame.time)}, {"width", image.width}, {"height", image.height}};
    if (const Encoded* found = topics_.at(frame.time)) {
        const auto topics = found->as<Topics>();
        const TopicRegions regions{topics};
        caption["topics"] = {{"shares", std::vector<float>{topics.distribution.begin(), topics.distribution.end()}},
                             {"columns", regions.columns},
                             {"rows", regions.rows},
                             {"runs", regions.runs}};
    }
    if (const Encoded* found = steering_.at(frame.time)) {
        const auto steering = found->as<Steering>();
        caption["steering"] = {{"yaw", steering.yaw},
                               {"pitch", steering.pitch},
                               {"uncertainty", (steering.yaw_uncertainty + steering.pitch_uncertainty) / 2}};
    }
    return caption.dump() + '\n' + small_jpeg(pixels_of(image), detail == Detail::full ? 640 : 320);
}

}  // namespace wrasse::monitor
