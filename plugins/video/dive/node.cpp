#include "canvas.hpp"
#include "dive/sensor_topic.hpp"
#include "footage.hpp"

#include <wrasse/mcap/bag_address.hpp>
#include <wrasse/messages/survey.hpp>
#include <wrasse/node.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

namespace wrasse::video {

struct DiveSource : Source {
    enum class Looks { forward, down };

    Output<Image> left{this, "left", "The forward camera, or the left of a pair"};
    Output<Image> right{this, "right", "The right of the pair"};
    Output<Image> down{this, "down", "The downward camera"};
    Output<Imu> imu{this, "imu", "The attitude, as it was recorded"};
    Output<Depth> depth{this, "depth", "The pressure gauge's depth"};
    Output<Range> altitude{this, "altitude", "The altimeter's range"};
    Output<Manoeuvre> manoeuvre{this, "manoeuvre", "The turns that a steering network chose"};
    Output<Odometry> truth{this, "truth", "A simulator's true pose"};
    Output<Contents> contents{this, "contents", "Which of these the dive has, sent first"};

    Param<Path> uri{this, "uri", required, "A recording, a ROS bag, a video or a folder of images"};
    std::array<Param<std::string>, feed_names.size()> topics{{
        {this, "left", "", "A topic, or none; by default the images with 'left' in their name or mount"},
        {this, "right", "", "Likewise 'right'"},
        {this, "down", "", "Likewise 'down', 'below' or 'bottom'"},
        {this, "imu", "", "By default the only Imu"},
        {this, "depth", "",
         "By default the only Depth or FluidPressure; if named, also a Float32 or Float64 in metres"},
        {this, "altitude", "", "By default the only Range with 'alt' in its name"},
        {this, "manoeuvre", "", "By default the only Manoeuvre"},
        {this, "truth", "", "By default the Odometry that ends in /truth"},
    }};
    Param<Looks> looks{this, "looks", Looks::forward, one_of({"forward", "down"}),
                       "Of a lone camera whose name does not say, such as a video"};
    Param<double> fps{this, "fps", 1.0, between(1e-4, 1e6), "Images a second in a folder"};
    Param<double> from{this, "from_s", 0.0, between(0, 1e6), "Seconds to pass over at the start"};

    struct Player {
        Feed feed;
        std::string source;
        std::unique_ptr<Footage> footage{};
        std::optional<SensorTopic> sensor{};
        std::int64_t shift = 0;  ///< From its stamps to the dive's clock
        std::deque<Stamped> ahead{};
        std::int64_t last = INT64_MIN;
        std::uint64_t sent = 0;
        std::uint64_t misplaced = 0;
    };

    std::vector<Player> players;
    std::optional<Contents> summary;
    std::int64_t origin = INT64_MAX;

    Pace pace() const override { return Pace::computed; }

    void start() override {
        const Address address{uri->native()};
        if (address.can_block() || !address.topic.empty()) {
            throw std::invalid_argument{
                "'uri' must be a whole file or folder; name its topics with 'left', 'down' and the like"};
        }
        summary = Contents{address.name};
        if (address.kind == Address::Kind::bag) {
            open_topics(address);
        } else {
            const bool is_timed = address.kind != Address::Kind::images;
            const std::string rate = is_timed ? "" : fmt::format(" (timed at {:g} a second, by 'fps')", *fps);
            players.push_back({lone_camera(), address.name + rate, footage_of(address)});
        }
        std::vector<DiveStream> streams;
        std::vector<std::string> said;
        for (Player& player : players) {
            look_ahead(player);
            if (player.ahead.empty()) continue;
            origin = std::min(origin, player.ahead.front().time);
            streams.push_back({name_of(player.feed), player.source});
            said.push_back(fmt::format("{} is {}", name_of(player.feed), player.source));
        }
        if (streams.empty()) throw std::runtime_error{address.shown + " has nothing readable"};
        origin += from_seconds(*from).count();
        summary->streams = streams;
        note(fmt::format("{}", fmt::join(said, ", ")));
    }

    void produce() override {
        if (summary) contents.send(*std::exchange(summary, {}), Time{0});
        const auto due = [](const Player& each) { return each.ahead.empty() ? INT64_MAX : each.ahead.front().time; };
        const auto next = [&] { return due(*std::ranges::min_element(players, {}, due)); };
        while (next() < origin && !stopping()) take(*std::ranges::min_element(players, {}, due));
        const std::int64_t instant = next();
        if (instant == INT64_MAX || instant < origin) return finish();
        for (Player& player : players) {
            if (due(player) != instant) continue;
            std::visit([&](const auto& message) { outlet(player.feed, message).send(message, Time{instant - origin}); },
                       take(player).message);
            ++player.sent;
        }
    }

    void stop() override {
        for (const Player& player : players) {
            metric(fmt::format("{}_messages", name_of(player.feed)), static_cast<double>(player.sent));
            const std::uint64_t damaged = player.sensor ? player.sensor->damaged() : 0;
            if (damaged + player.misplaced == 0) continue;
            warn(fmt::format("{} of {} were left out for damage, and {} for stamps out of order", damaged,
                             player.source, player.misplaced));
        }
        players.clear();
    }

private:
    Feed lone_camera() const { return *looks == Looks::down ? Feed::down : Feed::left; }

    std::unique_ptr<Footage> footage_of(const Address& address) const {
        return std::make_unique<Footage>(address, Selection{.fps = *fps},
                                         ReadContext{.stopping = [this] { return stopping(); },
                                                     .warn = [this](const std::string& text) { warn(text); }});
    }

    void open_topics(const Address& address) try {
        const auto files = mcap::BagAddress{address.location}.files();
        const Catalogue catalogue{files};
        summary->simulated = catalogue.is_simulated();
        std::map<Feed, std::string> chosen;
        for (std::size_t i = 0; i < topics.size(); ++i) {
            if (const auto topic = catalogue.choose(static_cast<Feed>(i), *topics[i]))
                chosen[static_cast<Feed>(i)] = *topic;
        }
        const auto lone = catalogue.unnamed_camera();
        const bool is_taken = std::ranges::any_of(chosen, [&](const auto& each) { return each.second == lone; });
        if (lone && !is_taken && topics[static_cast<std::size_t>(lone_camera())]->empty())
            chosen.emplace(lone_camera(), *lone);
        if (!chosen.contains(Feed::left) && !chosen.contains(Feed::down)) {
            const std::vector<std::string> choices = catalogue.suiting(Feed::left);
            throw std::runtime_error{
                choices.empty()
                    ? "it has no images"
                    : fmt::format("set 'left', 'right' and 'down' to their topics, of {}", fmt::join(choices, ", "))};
        }

        std::optional<std::int64_t> camera_lag;
        for (const auto& [feed, topic] : chosen) {
            SensorTopic first{files, topic, feed};
            if (!first.next()) continue;
            Player& player = players.emplace_back(Player{feed, topic});
            if (is_camera(feed)) {
                player.footage = footage_of(Address{address.location, topic});
            } else {
                player.sensor.emplace(files, topic, feed);
            }
            if (!camera_lag) camera_lag = first.lag();
            if (std::abs(first.lag() - *camera_lag) < Time{1s}.count()) continue;
            player.shift = first.lag() - *camera_lag;
            warn(fmt::format("{} is on another clock than {}, so the two are lined up by their times of logging", topic,
                             players[0].source));
        }
        if (players.empty()) throw std::runtime_error{"no message is readable"};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("{}: {}", address.shown, error.what())};
    }

    std::optional<Stamped> read(Player& player) const {
        if (player.sensor) return player.sensor->next();
        std::optional<Canvas> canvas;
        const auto shot = player.footage->read([&](cv::Size size, int type) {
            return canvas.emplace(allocate<std::uint8_t>(size.area() * CV_MAT_CN(type)), size, type).view;
        });
        if (!shot) return {};
        return Stamped{player.source.starts_with('/') ? shot->stamp : shot->time, canvas->finish()};
    }

    Stamped take(Player& player) const {
        Stamped reading = std::move(player.ahead.front());
        player.ahead.pop_front();
        player.last = reading.time;
        look_ahead(player);
        return reading;
    }

    /// Stamps are never moved, or two cameras would fall out of step. Stamped two ahead shows up one that is far too
    /// late, which would hold back all that follow it.
    void look_ahead(Player& player) const {
        std::deque<Stamped>& ahead = player.ahead;
        while (ahead.size() < 2) {
            std::optional<Stamped> reading = read(player);
            if (!reading) return;
            reading->time += player.shift;
            const bool is_early = reading->time <= player.last || (!ahead.empty() && reading->time == ahead[0].time);
            if (is_early || (!ahead.empty() && reading->time < ahead[0].time)) {
                ++player.misplaced;
                if (is_early || player.last == INT64_MIN) continue;
                ahead.clear();
            }
            ahead.push_back(std::move(*reading));
        }
    }

    const Output<Image>& outlet(Feed feed, const Image&) const {
        return feed == Feed::left ? left : feed == Feed::right ? right : down;
    }
    const Output<Imu>& outlet(Feed, const Imu&) const { return imu; }
    const Output<Depth>& outlet(Feed, const Depth&) const { return depth; }
    const Output<Range>& outlet(Feed, const Range&) const { return altitude; }
    const Output<Manoeuvre>& outlet(Feed, const Manoeuvre&) const { return manoeuvre; }
    const Output<Odometry>& outlet(Feed, const Odometry&) const { return truth; }
};
WRASSE_NODE(DiveSource, "video.dive",
            "Plays the cameras and sensors of a recording or a ROS bag together, on one clock");

}  // namespace wrasse::video
