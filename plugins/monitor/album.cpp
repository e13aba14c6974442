#include "album.hpp"

#include "picture.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace wrasse::monitor {
namespace {

constexpr int thumbnail_side = 320;

}  // namespace

void Album::add(const Encoded& summary) {
    if (summary.time <= time_) return;
    summary_ = summary.as<Summary>();
    time_ = summary.time;

    std::map<Time, std::string> wanted;
    const auto want = [&](std::int64_t time) {
        if (wanted.size() < most_thumbnails) wanted.try_emplace(Time{time}, std::move(thumbnails_[Time{time}]));
    };
    for (const SummaryMember& member : summary_.members) want(member.time);
    for (const std::int64_t time : summary_.candidates) want(time);
    thumbnails_ = std::move(wanted);
}

void Album::collect(const Reel& frames) {
    for (const auto& [time, frame] : frames.messages()) {
        const auto wanted = thumbnails_.find(time);
        if (wanted == thumbnails_.end() || !wanted->second.empty()) continue;
        wanted->second = small_jpeg(pixels_of(frame.as<Image>()), thumbnail_side);
    }
}

Json Album::members() const {
    std::vector<SummaryMember> members{summary_.members.begin(), summary_.members.end()};
    std::ranges::sort(members, {}, &SummaryMember::time);
    Json all = Json::array();
    for (const SummaryMember& member : members) {
        std::vector<int> percentages;
        for (const float share : member.topics) percentages.push_back(std::lround(100 * share));
        all.push_back({{"time", member.time}, {"percentages", percentages}});
    }
    return all;
}

std::string Album::thumbnail(Time time) const {
    const auto found = thumbnails_.find(time);
    return found == thumbnails_.end() ? "" : found->second;
}

std::string saved_thumbnail(const std::filesystem::path& folder, Time time) {
    const Json members = Json::parse(std::ifstream{folder / "summary.json"}, nullptr, false);
    if (!members.is_array()) return {};
    for (const Json& member : members) {
        const Json name = member.value("image", Json{});
        if (!name.is_string() || std::abs(member.value("time_s", -1.0) - to_seconds(time)) > 1e-7) continue;
        std::ostringstream jpeg;
        if (!(jpeg << std::ifstream{folder / name.get<std::filesystem::path>().filename()}.rdbuf())) break;
        std::vector<std::uint8_t> storage;
        return small_jpeg(common::decode_jpeg(jpeg.view(), storage), thumbnail_side);
    }
    return {};
}

}  // namespace wrasse::monitor
