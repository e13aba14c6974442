#pragma once

#include "album.hpp"
#include "history.hpp"
#include "wiring.hpp"

#include <nlohmann/json.hpp>

#include <mutex>
#include <set>

namespace wrasse::monitor {

/// Outputs that come over one connection. Images have their own, so that they cannot crowd out anything else.
using Feed = std::vector<std::string>;

/// All that the monitor knows of one run. Pages only ever read it, so none can hold the run up. Any thread may call.
class Dive {
public:
    /// How long after a page's last request the run goes on being watched for it.
    static constexpr std::chrono::seconds linger{5};

    Dive(std::filesystem::path folder, Json status);

    const std::filesystem::path& folder() const { return folder_; }
    /// Unlike that of any other run, or of this run in another monitor.
    const std::string& id() const { return id_; }

    void update(Json status);
    void add(Encoded message);
    /// Shown for a few seconds. One that lasts is noted again and again.
    void note_problem(const std::string& subject, const std::string& text);
    /// The run has gone. Reads how it ended from run.json, which may be written late: call again until it is true.
    bool close();

    Feed readings() const;
    /// What pages have lately asked for; nothing if there is no page.
    std::set<Feed> wanted_feeds(Clock::time_point now = Clock::now()) const;

    /// `span` and `since` are as for History::lines().
    Json state(std::size_t span, std::uint64_t since);
    std::optional<Slide> slide(const std::string& camera, Detail detail);
    std::string thumbnail(const std::string& summary, Time time) const;

private:
    void file(Encoded message);
    void sort_frames(const std::string& image);

    const std::filesystem::path folder_;
    const std::string id_;

    mutable std::mutex mutex_;
    Json status_;
    Clock::time_point answered_;
    bool is_open_ = true;
    bool has_record_ = false;  ///< Of its end
    Wiring wiring_;
    History history_;
    std::map<std::string, Camera> cameras_;
    std::map<std::string, Album> albums_;
    std::map<std::string, Json> vitals_;
    std::map<std::string, std::pair<std::string, Clock::time_point>> problems_;
    Clock::time_point watched_until_{};
    std::map<std::string, Clock::time_point> shown_until_;
};

}  // namespace wrasse::monitor
