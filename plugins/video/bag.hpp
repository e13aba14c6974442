#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <wrasse/mcap/fields.hpp>

namespace wrasse::video {

/// A ROS 1 bag or an MCAP file. Throws std::runtime_error if it cannot be read at all.
class Bag {
public:
    /// Messages of one type on one topic. A topic may have several.
    struct Connection {
        std::string topic;
        std::string type;      ///< "sensor_msgs/Image" or "sensor_msgs/msg/Image"
        std::string encoding;  ///< "ros1" or "cdr"
        std::uint64_t messages = 0;
    };

    /// Valid until the next is read.
    struct Message {
        std::string_view type;
        std::string_view encoding;
        std::int64_t log_time;  ///< ns
        mcap::Bytes data;
    };

    virtual ~Bag() = default;

    /// Those that have messages.
    virtual std::vector<Connection> connections() const = 0;
    /// Chooses the topic, spelt as absolute_topic() does, before any is read.
    virtual void select(const std::string& topic) = 0;
    /// Nothing at the end. Throws mcap::Damage once for each message that the index lists and the file has lost.
    virtual std::optional<Message> next() = 0;
    /// Passes over messages, lost ones too, by the index where there is one.
    virtual void skip(std::uint64_t count) = 0;
    /// Once next() has given nothing: whether the file was cut short or never closed.
    virtual bool is_cut_off() const = 0;
    virtual bool is_from_wrasse() const { return false; }
    /// The resolved graph of a Wrasse recording, as JSON.
    virtual std::string graph() const { return {}; }
};

/// Tells the format by the content.
std::unique_ptr<Bag> open_bag(const std::filesystem::path& file);
std::unique_ptr<Bag> open_ros1_bag(const std::filesystem::path& file);
std::unique_ptr<Bag> open_mcap_bag(const std::filesystem::path& file);

}  // namespace wrasse::video
