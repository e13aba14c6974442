#include "dive/sensor_topic.hpp"

#include "message_fields.hpp"

#include <wrasse/cdr.hpp>

#include <algorithm>

namespace wrasse::video {
namespace {

/// With 0 for the time of a message that has no stamp.
using Decode = Stamped (*)(const Bag::Message&);

Stamped read_imu(const Bag::Message& message) {
    MessageFields fields{message};
    const std::int64_t stamp = fields.stamp();
    const auto vector = [&] { return Vector3{fields.real(), fields.real(), fields.real()}; };
    const auto covariance = [&] {
        std::array<double, 9> values{};
        for (double& value : values) value = fields.real();
        return values;
    };
    const Quaternion orientation{fields.real(), fields.real(), fields.real(), fields.real()};
    return {stamp, Imu{{}, orientation, covariance(), vector(), covariance(), vector(), covariance()}};
}

Stamped read_range(const Bag::Message& message) {
    MessageFields fields{message};
    const std::int64_t stamp = fields.stamp();
    const auto single = [&] { return std::bit_cast<float>(fields.word()); };
    return {stamp, Range{{}, static_cast<std::uint8_t>(fields.flag()), single(), single(), single(), single()}};
}

Stamped read_pressure(const Bag::Message& message) {
    constexpr double atmosphere = 101'325;         // Pa
    constexpr double in_a_metre = 1025 * 9.80665;  // Of sea water
    MessageFields fields{message};
    return {fields.stamp(), Depth{(fields.real() - atmosphere) / in_a_metre}};
}

Stamped read_double(const Bag::Message& message) { return {0, Depth{MessageFields{message}.real()}}; }
Stamped read_float(const Bag::Message& message) {
    return {0, Depth{std::bit_cast<float>(MessageFields{message}.word())}};
}

template <class T>
Stamped read_ours(const Bag::Message& message) {
    return {0, cdr::decode<T>(message.data)};
}

Stamped read_truth(const Bag::Message& message) {
    MessageFields fields{message};
    const std::int64_t stamp = fields.stamp();
    fields.text();
    const Pose pose{{fields.real(), fields.real(), fields.real()},
                    {fields.real(), fields.real(), fields.real(), fields.real()}};
    return {stamp, Odometry{.pose = {pose}}};
}

Decode decoder_for(Feed feed, std::string_view type) {
    struct Kind {
        Feed feed;
        const char* package;
        const char* name;
        Decode decode;
    };
    constexpr std::array<Kind, 8> kinds{{{Feed::imu, "sensor_msgs", "Imu", read_imu},
                                         {Feed::depth, "wrasse_msgs", "Depth", read_ours<Depth>},
                                         {Feed::depth, "sensor_msgs", "FluidPressure", read_pressure},
                                         {Feed::depth, "std_msgs", "Float64", read_double},
                                         {Feed::depth, "std_msgs", "Float32", read_float},
                                         {Feed::altitude, "sensor_msgs", "Range", read_range},
                                         {Feed::manoeuvre, "wrasse_msgs", "Manoeuvre", read_ours<Manoeuvre>},
                                         {Feed::truth, "nav_msgs", "Odometry", read_truth}}};
    if (is_camera(feed)) return [](const Bag::Message& message) { return Stamped{MessageFields{message}.stamp(), {}}; };
    const auto* found = std::ranges::find_if(
        kinds, [&](const Kind& kind) { return kind.feed == feed && is_type(type, kind.package, kind.name); });
    return found != kinds.end() ? found->decode : nullptr;
}

}  // namespace

bool holds_readings(Feed feed, const Bag::Connection& connection) {
    return (connection.encoding == "ros1" || connection.encoding == "cdr") &&
           decoder_for(feed, connection.type) != nullptr;
}

std::optional<Stamped> SensorTopic::next() {
    while (part_ < files_.size()) {
        if (!bag_) {
            bag_ = open_bag(files_[part_]);
            bag_->select(topic_);
        }
        std::optional<Bag::Message> message;
        try {
            message = bag_->next();
        } catch (const mcap::Damage&) {
            ++damaged_;
            continue;
        }
        if (!message) {
            bag_.reset();
            ++part_;
            continue;
        }
        try {
            const Decode decode = decoder_for(feed_, message->type);
            if (decode == nullptr) throw Unreadable{"its type has changed"};
            Stamped reading = decode(*message);
            const std::int64_t logged = std::clamp<std::int64_t>(message->log_time, 0, INT64_MAX / 2);
            if (reading.time <= 0 && !is_camera(feed_)) reading.time = logged;
            lag_ = logged - reading.time;
            return reading;
        } catch (const std::runtime_error&) {
            ++damaged_;
        }
    }
    return {};
}

}  // namespace wrasse::video
