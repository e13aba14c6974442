#include "wiring.hpp"

#include "history.hpp"
#include "vitals.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace wrasse::monitor {
namespace {

std::string node_of(const std::string& output) { return output.substr(0, output.rfind('.')); }

class Edges {
public:
    explicit Edges(const Json& nodes) : nodes_{nodes} {
        for (const auto& [path, node] : nodes.items()) {
            const std::string prefix = path + '.';
            for (const auto& [name, output] : node.at("out").items()) {
                types[prefix + name] = output.at("type");
                if (output.value("sent", 0.0) > 0) in_use.insert(prefix + name);
            }
            for (const Json& input : node.at("in")) in_use.insert(input.at("from").get<std::string>());
        }
    }

    template <Message T>
    bool carries(const std::string& output) const {
        const auto found = types.find(output);
        return found != types.end() && found->second == type_of<T>().name;
    }

    /// The nearest image upstream of an output, or nothing. Feedback comes from later frames, and is not followed.
    std::string image_behind(const std::string& output) const {
        std::vector<std::string> reached{node_of(output)};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const Json& input : nodes_.at(reached[next]).at("in")) {
                if (input.value("feedback", false)) continue;
                std::string from = input.at("from");
                if (carries<Image>(from)) return from;
                if (std::ranges::count(reached, node_of(from)) == 0) reached.push_back(node_of(from));
            }
        }
        return {};
    }

    /// A report of one camera among several has a parameter "view", which names its folder.
    std::filesystem::path summary_folder(const std::string& output) const {
        for (const Json& node : nodes_) {
            const Json view = node.at("params").value("view", Json{});
            for (const Json& input : node.at("in")) {
                if (input.at("from") != output || !view.is_string()) continue;
                return std::filesystem::path{view.get<std::string>()}.filename() / "summary";
            }
        }
        return "summary";
    }

    std::map<std::string, std::string> types;
    std::set<std::string> in_use;  ///< A node may leave an output unmade while nothing reads it

private:
    const Json& nodes_;
};

}  // namespace

Wiring::Wiring(const Json& nodes) {
    const Edges edges{nodes};
    const bool has_imu = std::ranges::any_of(edges.types, [&](auto& each) { return edges.carries<Imu>(each.first); });
    for (const auto& [output, type] : edges.types) {
        const std::string image = edges.image_behind(output);
        const auto claim = [&output = output](std::string& overlay) {
            if (overlay.empty()) overlay = output;
        };
        if (edges.carries<Image>(output) && edges.in_use.contains(output)) {
            cameras.try_emplace(output);
            if (!image.empty()) cameras[image].is_upstream = true;
        }
        if (edges.carries<Topics>(output) && !image.empty()) claim(cameras[image].topics);
        if (edges.carries<Steering>(output) && !image.empty()) claim(cameras[image].steering);
        if (edges.carries<wrasse::Summary>(output)) summaries[output] = {image, edges.summary_folder(output)};
        // Beside an IMU, a pose is a second copy of the same lines, or a simulator's truth.
        const bool is_pose = edges.carries<Odometry>(output) || edges.carries<PoseStamped>(output);
        if ((History::plots(type) && !(is_pose && has_imu)) || summaries.contains(output) || is_vital(type)) {
            readings.push_back(output);
        }
    }
    for (auto& [image, camera] : cameras) camera.is_upstream &= camera.topics.empty() && camera.steering.empty();
}

}  // namespace wrasse::monitor
