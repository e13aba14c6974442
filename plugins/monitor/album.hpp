#pragma once

#include "camera.hpp"

#include <wrasse/messages/summary.hpp>

#include <filesystem>

namespace wrasse::monitor {

/// One summary, with thumbnails of its members and of the frames that may yet become members.
class Album {
public:
    /// Past this many, candidates go without.
    static constexpr std::size_t most_thumbnails = 1000;

    /// Ignores a summary that is no later than the last.
    void add(const Encoded& summary);
    /// Takes the thumbnails that it lacks. Call it after each summary and each frame, which come in either order.
    void collect(const Reel& frames);

    /// Of the last summary. A later frame may yet be wanted.
    Time time() const { return time_; }
    /// In order of time, each with its time in nanoseconds and its topics.
    Json members() const;
    /// A JPEG, or nothing if that frame was missed.
    std::string thumbnail(Time time) const;

private:
    Time time_ = Time::min();
    Summary summary_;
    std::map<Time, std::string> thumbnails_;  ///< Of every member and candidate; empty while missing
};

/// The thumbnail of a member that a report has saved in `folder`, or nothing.
std::string saved_thumbnail(const std::filesystem::path& folder, Time time);

}  // namespace wrasse::monitor
