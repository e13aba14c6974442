/// ROS 2's topics, without ROS.
#include "lateness.hpp"
#include "participant.hpp"
#include "peers.hpp"
#include "pixels.hpp"
#include "queue.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>
#include <wrasse/messages/compressed_image.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <optional>

namespace wrasse::dds {
namespace {

template <class T>
concept Stamped = requires(T message) { message.header.stamp; };

Time utc_now() { return std::chrono::system_clock::now().time_since_epoch(); }

bool is_ros_name(const std::string& name) {
    constexpr std::size_t max_length = 247;
    if (!name.starts_with('/') || name.ends_with('/') || name.size() > max_length) return false;
    return std::ranges::adjacent_find(name, [](unsigned char before, unsigned char next) {
               if (before == '/') return std::isalpha(next) == 0 && next != '_';
               return std::isalnum(next) == 0 && next != '_' && next != '/';
           }) == name.end();
}

template <class Base>
struct RosEnd : Base {
    Param<std::string> topic{this, "topic", required, "Its full name in ROS 2, such as /camera/image_raw"};
    Param<int> domain{this, "domain", 0, between(0, max_domain), "As ROS_DOMAIN_ID"};
    Param<std::string> peers{this, "peers", "", "The other computers to reach and hear, with commas between them"};
    Param<bool> reliable{this, "reliable", true, "Whether losses are made good; false is ROS 2's best effort"};

    Pace pace() const override { return Pace::live; }

    void check() const override {
        if (!is_ros_name(*topic))
            throw std::runtime_error{fmt::format("'{}' is not a full ROS 2 name, such as /camera/image_raw", *topic)};
    }

    std::shared_ptr<Participant> join_ros() const {
        auto participant = join({.domain = *domain, .peers = split_list(*peers), .name = "wrasse"});
        // Others answer at the addresses that we announce now.
        if (const auto missing = unreachable_peers(*participant); !missing.empty())
            throw std::runtime_error{fmt::format("the peer {} has no address or no route to it", missing.front())};
        return participant;
    }

    Topic topic_of(const wrasse_type& type) const {
        std::string name = type.name;
        return {"rt" + *topic, name.replace(name.find('/'), 1, "::msg::dds_::") + '_', *reliable};
    }
};

template <class T>
struct RosPublisher final : RosEnd<Node> {
    Input<T> message{this, "message", "What to publish"};

    std::optional<Writer> writer;
    bool has_published = false;

    void start() override { writer.emplace(join_ros(), topic_of(type_of<T>())); }

    void process() override {
        T stamped = *message;
        if constexpr (Stamped<T>) {
            const Time utc = utc_now() - (now() - message.time());
            stamped.header.stamp = {static_cast<std::int32_t>(utc / 1s),
                                    static_cast<std::uint32_t>((utc % 1s).count())};
        }
        writer->write(cdr::encode(stamped));
        has_published = true;
        metric("subscribers", writer->readers());
    }

    void stop() override {
        // Whatever follows a velocity must not go on with the last one.
        if (std::is_same_v<T, Twist> && has_published) writer->write(cdr::encode(T{}));
        writer->flush(500ms);
        writer.reset();
    }
};

enum class Stamps { utc, sender, ignored };

template <class T>
struct RosSubscriber final : RosEnd<Source> {
    Output<T> message{this, "message", "What was published, with the time of its stamp"};
    Param<Stamps> stamps{this, "stamps", Stamps::utc, one_of({"utc", "sender", "ignored"}),
                         "The clock that stamps are read on: both UTC and the sender's, the sender's alone, or none"};

    struct Arrival {
        Sample sample;
        std::chrono::steady_clock::time_point time;
    };
    Queue<Arrival> inbox{16};
    Lateness lateness;
    std::optional<Reader> reader;
    Time newest{};
    std::size_t malformed = 0;
    std::size_t outdated = 0;
    bool has_warned_of_qos = false;

    void start() override {
        reader.emplace(join_ros(), topic_of(type_of<T>()),
                       [this](Sample sample) { inbox.push({std::move(sample), std::chrono::steady_clock::now()}); });
    }

    void produce() override {
        if (reader->incompatible_writers() > 0 && !std::exchange(has_warned_of_qos, true))
            warn(fmt::format("a publisher of {} offers only best effort; set reliable to false to hear it", *topic));
        for (const Arrival& arrival : inbox.take_all()) {
            if (const std::optional<T> decoded = decode(arrival.sample.bytes)) {
                const Time time = now();
                pass_on(*decoded, time - age_of(*decoded, arrival));
            }
            metric("malformed", static_cast<double>(malformed));
            metric("outdated", static_cast<double>(outdated));
            metric("dropped", static_cast<double>(inbox.dropped()));
        }
    }

    void stop() override { reader.reset(); }

    /// The runtime moves a time that goes back forward, which must do no more than mend jitter.
    void pass_on(const T& decoded, Time time) {
        constexpr Time max_jitter = 20ms;
        if (time >= newest - max_jitter) {
            newest = std::max(newest, time);
            message.send(decoded, time);
        } else if (outdated++ == 0) {
            warn(
                fmt::format("a message on {} was dropped: at {:.1f} s old, it is older than the last or than the run; "
                            "if a clock is wrong, set stamps",
                            *topic, to_seconds(now() - time)));
        }
    }

    std::optional<T> decode(const Bytes& bytes) {
        try {
            T decoded = cdr::decode<T>(bytes);
            if constexpr (std::is_same_v<T, Image>) decoded = to_mono8_or_bgr8(decoded);
            return decoded;
        } catch (const std::runtime_error& error) {
            if (malformed++ == 0) warn(fmt::format("a message on {} was dropped: {}", *topic, error.what()));
            return std::nullopt;
        }
    }

    /// DDS says when a message was written, on the clock that stamped it, so a clock that is ahead gains nothing.
    Time age_of([[maybe_unused]] const T& decoded, const Arrival& arrival) {
        const Sample& sample = arrival.sample;
        Time age = std::chrono::steady_clock::now() - arrival.time +
                   lateness.of(sample.writer, sample.written, arrival.time.time_since_epoch());
        if constexpr (Stamped<T>) {
            const Time stamp = std::chrono::seconds{decoded.header.stamp.sec} + Time{decoded.header.stamp.nanosec};
            if (stamp == Time{} || *stamps == Stamps::ignored) return age;
            age += std::max(sample.written - stamp, Time{});
            if (*stamps == Stamps::utc) age = std::max(age, utc_now() - stamp);
        }
        return age;
    }
};

#define WRASSE_ROS_NODES(Type, name)                                                           \
    WRASSE_NODE(RosPublisher<Type>, "dds.publish_" name, "Publishes a ROS 2 topic of " #Type); \
    WRASSE_NODE(RosSubscriber<Type>, "dds.subscribe_" name, "Subscribes to a ROS 2 topic of " #Type)

WRASSE_ROS_NODES(Image, "image");
WRASSE_ROS_NODES(CompressedImage, "compressed_image");
WRASSE_ROS_NODES(Imu, "imu");
WRASSE_ROS_NODES(Twist, "twist");
WRASSE_ROS_NODES(PoseStamped, "pose");
WRASSE_ROS_NODES(Odometry, "odometry");

}  // namespace
}  // namespace wrasse::dds
