#include "summary_folder.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/replace_file.hpp"

namespace wrasse::report {

std::vector<SummaryMember> in_order(const Summary& summary) {
    std::vector<SummaryMember> members(summary.members.begin(), summary.members.end());
    std::ranges::sort(members, {}, &SummaryMember::time);
    return members;
}

std::string image_name(const Photo& photo) { return fmt::format("frame_{:06}.jpg", photo.frame.index); }

void SummaryFolder::update(const Summary& summary, const Album& album) {
    using Json = nlohmann::ordered_json;
    Json entries = Json::array();
    std::set<std::string> names;
    for (const SummaryMember& member : in_order(summary)) {
        const Photo* photo = album.find(member.time);
        const std::string name = photo ? image_name(*photo) : "";
        entries.push_back({{"frame", photo ? Json(photo->frame.index) : Json()},
                           {"time_s", to_seconds(Time{member.time})},
                           {"source", photo ? Json(photo->frame.source.view()) : Json()},
                           {"image", photo ? Json(name) : Json()},
                           {"topics", std::vector<float>(member.topics.begin(), member.topics.end())}});
        if (!photo) continue;
        names.insert(name);
        if (!written_.contains(name)) common::replace_file(folder_ / name, photo->full_jpeg());
    }
    common::replace_file(folder_ / "summary.json", entries.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    for (const std::string& name : std::exchange(written_, names)) {
        if (!names.contains(name)) std::filesystem::remove(folder_ / name);
    }
}

}  // namespace wrasse::report
