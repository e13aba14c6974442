#include "cli/ctl.hpp"

#include "cli/console.hpp"
#include "graph/json.hpp"
#include "runtime/run_folder.hpp"

#include <fmt/format.h>
#include <wrasse/control.hpp>

namespace wrasse::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t notices_shown = 5;

/// "A=B" and "A B" are both taken.
std::pair<std::string, std::optional<std::string>> split_pair(const std::vector<std::string>& words) {
    const std::size_t equals = words.at(0).find('=');
    if (words.size() > (equals == std::string::npos ? 2 : 1)) {
        throw WrongCall{fmt::format("expected one change, not '{}'", fmt::join(words, " "))};
    }
    if (equals != std::string::npos) return {words[0].substr(0, equals), words[0].substr(equals + 1)};
    return {words[0], words.size() == 2 ? std::optional{words[1]} : std::nullopt};
}

Json request_for(const Order& order) {
    Json request{{"command", order.command}, {"folder", fs::current_path()}};
    if (order.command == "arm") request.update({{"after_s", to_seconds(order.after)}, {"at_depth", order.at_depth}});
    if (order.command == "set") {
        const auto [target, value] = split_pair(order.words);
        if (!value) throw WrongCall{fmt::format("expected NODE.PARAM=VALUE, not '{}'", target)};
        request.update({{"target", target}, {"value", *value}});
    }
    if (order.command == "swap") {
        const auto [node, type] = split_pair(order.words);
        request.update(
            {{"node", node}, {"sets", order.sets}, {"fresh", order.is_fresh}, {"plugin_paths", Json::array()}});
        for (const std::string& place : order.plugin_paths) request["plugin_paths"].push_back(fs::absolute(place));
        if (type && type->ends_with(".so")) {
            request["plugin_paths"].push_back(fs::absolute(*type));
        } else if (type) {
            request["type"] = *type;
        }
    }
    return request;
}

void print_status(const Json& status) {
    fmt::print("{}: {} for {}, on the {} clock\n", status.value("folder", ""), status.value("status", ""),
               spell_duration(from_seconds(status.value("graph_time_s", 0.0))), status.value("clock", ""));
    std::size_t path_width = 4;
    std::size_t type_width = 4;
    for (const auto& [path, node] : status.at("nodes").items()) {
        path_width = std::max(path_width, path.size());
        type_width = std::max(type_width, node.value("type", "").size());
    }
    constexpr std::string_view row = "{:<{}}  {:<{}}  {:>8}  {:>8}  {:>8}  {:>8}{}\n";
    fmt::print(row, "node", path_width, "type", type_width, "calls", "mean ms", "p99 ms", "dropped", "");
    for (const auto& [path, node] : status.at("nodes").items()) {
        std::uint64_t dropped = 0;
        for (const Json& input : node.at("in")) dropped += input.value("dropped", std::uint64_t{0});
        std::string remarks;
        if (node.value("restarts", 0) > 0) remarks += "  " + counted(node.at("restarts"), "restart");
        if (node.contains("failure")) remarks += "  FAILED";
        if (node.at("role") == "supervisor") {
            for (const auto& [name, value] : node.at("metrics").items())
                remarks += fmt::format("  {} {:g}", name, value.is_number() ? value.get<double>() : NAN);
        }
        const auto milliseconds = [&latency = node.at("latency_ms")](const char* key) {
            return fmt::format("{:.3f}", latency.value(key, 0.0));
        };
        fmt::print(row, path, path_width, node.value("type", ""), type_width, node.value("calls", std::uint64_t{0}),
                   milliseconds("mean"), milliseconds("p99"), dropped, remarks);
    }
    if (const auto recording = status.find("recording"); recording != status.end()) {
        fmt::print("{}\n", describe(RecordingState{recording->at("messages"), recording->at("dropped"),
                                                   recording->at("bytes"), recording->value("failure", "")}));
    }
    const Json& notices = status.at("notices");
    std::fflush(stdout);
    for (std::size_t index = notices.size() - std::min(notices.size(), notices_shown); index < notices.size();
         ++index) {
        const Json& notice = notices[index];
        complain(fmt::format("{:.1f} s {}: {} {}", notice.value("time_s", 0.0), notice.value("level", ""),
                             notice.value("node", ""), notice.value("text", "")));
    }
}

}  // namespace

Exit ctl(const Order& order) try {
    const Json request = request_for(order);
    const control::Link link = control::connect(order.run);
    const std::optional<std::string> text =
        link.connection.send(to_text(request)) ? link.connection.receive() : std::nullopt;
    if (!text) throw std::runtime_error{fmt::format("the run in {} ended before it answered", link.folder.string())};
    const Json reply = Json::parse(*text);
    if (reply.contains("error")) throw WrongCall{reply.at("error").get<std::string>()};
    if (order.wants_json) {
        fmt::print("{}", *text);
    } else if (order.command == "status") {
        print_status(reply);
    } else if (order.command == "stop") {
        link.connection.receive();  // The run hangs up once its files are written.
        fmt::print("stopped: {}\n", link.folder.string());
    } else {
        fmt::print("{}\n", reply.value("done", ""));
    }
    return done;
} catch (const control::NoRun& absent) {
    throw WrongCall{absent.what()};
}

}  // namespace wrasse::cli
