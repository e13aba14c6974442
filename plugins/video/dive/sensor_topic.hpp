#pragma once

#include "dive/catalogue.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/steering.hpp>

#include <variant>

namespace wrasse::video {

struct Stamped {
    std::int64_t time = 0;  ///< ns
    std::variant<Image, Imu, Depth, Range, Manoeuvre, Odometry> message;
};

/// Whether a feed other than a camera can be read from such messages.
bool holds_readings(Feed feed, const Bag::Connection& connection);

/// One topic of a recording or a bag, which may be split into several files.
class SensorTopic {
public:
    SensorTopic(std::vector<std::filesystem::path> files, std::string topic, Feed feed)
        : files_{std::move(files)}, topic_{std::move(topic)}, feed_{feed} {}

    /// At the stamp in its header; without one, at the time of logging. A camera's has only its time.
    std::optional<Stamped> next();

    /// Of the last reading: ns from its time to that of logging.
    std::int64_t lag() const { return lag_; }
    /// Messages that were passed over.
    std::uint64_t damaged() const { return damaged_; }

private:
    std::vector<std::filesystem::path> files_;
    std::string topic_;
    Feed feed_;
    std::size_t part_ = 0;
    std::unique_ptr<Bag> bag_;
    std::int64_t lag_ = 0;
    std::uint64_t damaged_ = 0;
};

}  // namespace wrasse::video
