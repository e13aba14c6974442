#include "follower.hpp"

#include <wrasse/control.hpp>

#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <thread>

namespace wrasse::monitor {
namespace {

using namespace std::chrono_literals;

constexpr auto status_interval = 1s;
/// With no page, the plots take a glance this often, so that one opened later has a past to show.
constexpr auto glance_interval = 2s;
constexpr auto glance_length = 100ms;
constexpr auto search_interval = 500ms;
constexpr int tick_ms = 250;
constexpr timeval command_patience{.tv_sec = 8, .tv_usec = 0};

/// Nothing if the run has gone.
std::optional<Json> ask(const control::Connection& connection, const Json& request) {
    if (!connection.send(request.dump())) return std::nullopt;
    const std::optional<std::string> answer = connection.receive();
    if (!answer) return std::nullopt;
    return Json::parse(*answer);
}

std::optional<Json> status_of(const control::Connection& connection) {
    std::optional<Json> status = ask(connection, {{"command", "status"}});
    if (status && status->contains("error")) throw std::runtime_error{status->at("error").get<std::string>()};
    return status;
}

/// Passes a feed's messages to the dive for as long as it lives.
class Watch {
public:
    Watch(Dive& dive, const Feed& feed)
        : connection_{control::connect(dive.folder()).connection}, reader_{[this, &dive, feed] {
              try {
                  read(dive, feed);
              } catch (const std::exception& error) {
                  dive.note_problem(feed.front(), error.what());
              }
              has_ended_ = true;
          }} {}
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { connection_.shut(); }

    bool has_ended() const { return has_ended_; }

private:
    void read(Dive& dive, const Feed& feed) const {
        const std::optional<Json> answer = ask(connection_, {{"command", "watch"}, {"outputs", feed}});
        if (answer && answer->contains("error")) throw std::runtime_error{answer->at("error").get<std::string>()};
        while (const std::optional<std::string> text = connection_.receive()) {
            std::optional<std::string> bytes = connection_.receive();
            if (!bytes) return;
            const Json label = Json::parse(*text);
            dive.add(
                {label.at("output"), label.at("type"), Time{label.at("time").get<std::int64_t>()}, std::move(*bytes)});
        }
    }

    control::Connection connection_;
    std::atomic<bool> has_ended_ = false;
    std::jthread reader_;
};

/// Keeps a dive up to date until its run goes.
class Escort {
public:
    Escort(Dive& dive, const control::Connection& connection) : dive_{dive}, connection_{connection} {}

    void run() {
        Clock::time_point asked{};
        // The run sends nothing unasked, so anything to read is its end.
        for (pollfd end{connection_.descriptor(), POLLIN, 0}; poll(&end, 1, tick_ms) <= 0;) {
            std::set<Feed> feeds = dive_.wanted_feeds();
            const bool is_due = Clock::now() >= asked + (feeds.empty() ? glance_interval : status_interval);
            if (is_due) {
                asked = Clock::now();
                std::optional<Json> status = status_of(connection_);
                if (!status) return;
                dive_.update(std::move(*status));
            }
            if (is_due && feeds.empty()) {
                watch({dive_.readings()});
                std::this_thread::sleep_for(glance_length);
            }
            watch(feeds);
        }
        // The last messages are still on their way.
        std::this_thread::sleep_for(std::chrono::milliseconds{tick_ms});
    }

private:
    void watch(const std::set<Feed>& feeds) {
        std::erase_if(watches_, [&](auto& each) { return !feeds.contains(each.first) || each.second.has_ended(); });
        try {
            for (const Feed& feed : feeds) {
                if (!feed.empty()) watches_.try_emplace(feed, dive_, feed);
            }
        } catch (const control::NoRun&) {  // NOLINT(bugprone-empty-catch): gone or suspended, as the next status shows
        }
    }

    Dive& dive_;
    const control::Connection& connection_;
    std::map<Feed, Watch> watches_;
};

}  // namespace

void Follower::follow() {
    std::shared_ptr<Dive> dive;
    for (bool is_closed = true;; std::this_thread::sleep_for(search_interval)) {
        std::string waiting;
        try {
            const control::Link link = control::connect(folder_);
            if (std::optional<Json> status = status_of(link.connection)) {
                dive = std::make_shared<Dive>(link.folder, std::move(*status));
                is_closed = false;
                show({dive, ""});
                Escort{*dive, link.connection}.run();
            }
        } catch (const std::exception& error) {
            waiting = error.what();
        }
        is_closed = is_closed || dive->close();
        show({dive, waiting});
    }
}

void Follower::show(Sight sight) {
    const std::scoped_lock lock{mutex_};
    sight_ = std::move(sight);
}

Follower::Sight Follower::sight() const {
    const std::scoped_lock lock{mutex_};
    return sight_;
}

Json command(const Dive& dive, const Json& request) {
    const control::Link link = control::connect(dive.folder());
    setsockopt(link.connection.descriptor(), SOL_SOCKET, SO_RCVTIMEO, &command_patience, sizeof command_patience);
    std::optional<Json> answer = ask(link.connection, request);
    if (!answer) throw std::runtime_error{"the run has not answered; it may still obey"};
    return std::move(*answer);
}

}  // namespace wrasse::monitor
