#pragma once

#include "bag.hpp"

#include <map>

namespace wrasse::video {

/// The streams of a dive. The cameras come first.
enum class Feed { left, right, down, imu, depth, altitude, manoeuvre, truth };
inline constexpr std::array feed_names{"left", "right", "down", "imu", "depth", "altitude", "manoeuvre", "truth"};

inline const char* name_of(Feed feed) { return feed_names.at(static_cast<std::size_t>(feed)); }
inline bool is_camera(Feed feed) { return feed <= Feed::down; }

/// Tells what the topics of a recording or a bag are, by their types and names.
class Catalogue {
public:
    explicit Catalogue(const std::vector<std::filesystem::path>& files);

    /// `wanted` is a topic, "none", or empty for the one that fits. Gives nothing if none does, and throws
    /// std::runtime_error if several do, or if `wanted` does not.
    std::optional<std::string> choose(Feed feed, const std::string& wanted) const;

    /// The only topic of images that does not say which way it looks, if there is just one.
    std::optional<std::string> unnamed_camera() const;

    /// Every topic whose type suits the feed.
    std::vector<std::string> suiting(Feed feed) const;

    bool is_simulated() const { return is_simulated_; }

private:
    void read_graph(const std::string& json);
    std::optional<Feed> camera_of(const std::string& topic) const;

    std::map<std::string, Bag::Connection> topics_;
    std::map<std::string, std::string> cameras_;  ///< In a Wrasse recording: the mount or address of each
    bool is_from_wrasse_ = false;
    bool is_simulated_ = false;
};

}  // namespace wrasse::video
