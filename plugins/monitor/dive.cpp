#include "dive.hpp"

#include "token.hpp"
#include "vitals.hpp"

#include <fstream>

namespace wrasse::monitor {
namespace {

constexpr std::ptrdiff_t most_notices = 30;

/// Leaves what the page shows, since all of it crosses the tether twice a second.
void trim(Json& status) {
    status.erase("plugins");
    Json& notices = status.at("notices");
    const std::size_t count = notices.size();
    if (count > most_notices) notices.erase(notices.begin(), notices.end() - most_notices);
    status["notice_count"] = count;
}

}  // namespace

Dive::Dive(std::filesystem::path folder, Json status) : folder_{std::move(folder)}, id_{new_token()} {
    update(std::move(status));
}

void Dive::update(Json status) {
    trim(status);
    Wiring wiring{status.at("nodes")};
    const std::scoped_lock lock{mutex_};
    status_ = std::move(status);
    wiring_ = std::move(wiring);
    answered_ = Clock::now();
}

void Dive::add(Encoded message) {
    const std::string output = message.output;
    try {
        file(std::move(message));
    } catch (const std::runtime_error& error) {
        note_problem(output, error.what());
    }
}

void Dive::file(Encoded message) {
    const std::scoped_lock lock{mutex_};
    const std::string& output = message.output;
    history_.add(message);
    if (is_vital(message.type)) vitals_[output] = vitals_of(message);
    if (const auto summary = wiring_.summaries.find(output); summary != wiring_.summaries.end()) {
        albums_[output].add(message);
        return sort_frames(summary->second.camera);
    }
    for (const auto& [image, camera] : wiring_.cameras) {
        if (output != image && output != camera.topics && output != camera.steering) continue;
        cameras_[image].add(std::move(message));
        return sort_frames(image);
    }
}

/// Gives the albums their thumbnails, and lets go of the frames that nothing is waiting for.
void Dive::sort_frames(const std::string& image) {
    Time needed = forever;
    for (const auto& [output, summary] : wiring_.summaries) {
        if (summary.camera != image) continue;
        albums_[output].collect(cameras_[image].frames());
        needed = std::min(needed, albums_[output].time());
    }
    cameras_[image].tidy(needed);
}

void Dive::note_problem(const std::string& subject, const std::string& text) {
    const std::scoped_lock lock{mutex_};
    problems_[subject] = {text, Clock::now() + linger};
}

bool Dive::close() {
    Json record = Json::parse(std::ifstream{folder_ / "run.json"}, nullptr, false);
    const std::scoped_lock lock{mutex_};
    is_open_ = false;
    // The folder may by now be a later run's.
    if (!record.is_object() || record["began"] != status_["began"] || record["status"] == "running") return false;
    trim(record);
    status_.merge_patch(record);
    has_record_ = true;
    return true;
}

Feed Dive::readings() const {
    const std::scoped_lock lock{mutex_};
    return wiring_.readings;
}

std::set<Feed> Dive::wanted_feeds(Clock::time_point now) const {
    const std::scoped_lock lock{mutex_};
    if (now > watched_until_) return {};
    std::set<Feed> feeds{wiring_.readings};
    for (const auto& [image, camera] : wiring_.cameras) {
        if (!shown_until_.contains(image) || now > shown_until_.at(image)) continue;
        Feed overlays{camera.topics, camera.steering};
        std::erase(overlays, "");
        feeds.insert(Feed{image});
        feeds.insert(overlays);
    }
    return feeds;
}

Json Dive::state(std::size_t span, std::uint64_t since) {
    const std::scoped_lock lock{mutex_};
    watched_until_ = Clock::now() + linger;
    Json cameras = Json::array();
    for (const auto& [image, camera] : wiring_.cameras) {
        cameras.push_back({{"output", image},
                           {"topics", camera.topics},
                           {"steering", camera.steering},
                           {"upstream", camera.is_upstream}});
    }
    Json summaries = Json::array();
    for (const auto& each : wiring_.summaries) {
        summaries.push_back({{"output", each.first}, {"members", albums_[each.first].members()}});
    }
    Json problems = Json::object();
    for (const auto& [subject, problem] : problems_) {
        if (is_open_ && Clock::now() < problem.second) problems[subject] = problem.first;
    }
    return {{"id", id_},
            {"folder", folder_.string()},
            {"open", is_open_},
            {"recorded_its_end", has_record_},
            {"silent_s", std::chrono::duration<double>{Clock::now() - answered_}.count()},
            {"status", status_},
            {"cameras", std::move(cameras)},
            {"summaries", std::move(summaries)},
            {"revision", history_.revision()},
            {"lines", history_.lines(span, since)},
            {"vitals", vitals_},
            {"problems", std::move(problems)}};
}

std::optional<Slide> Dive::slide(const std::string& camera, Detail detail) {
    const std::scoped_lock lock{mutex_};
    if (!wiring_.cameras.contains(camera)) return std::nullopt;
    shown_until_[camera] = Clock::now() + linger;
    return cameras_[camera].slide(detail);
}

std::string Dive::thumbnail(const std::string& summary, Time time) const {
    std::unique_lock lock{mutex_};
    if (!wiring_.summaries.contains(summary) || !albums_.contains(summary)) return {};
    if (std::string jpeg = albums_.at(summary).thumbnail(time); !jpeg.empty()) return jpeg;
    const std::filesystem::path saved = folder_ / wiring_.summaries.at(summary).folder;
    lock.unlock();
    return saved_thumbnail(saved, time);
}

}  // namespace wrasse::monitor
