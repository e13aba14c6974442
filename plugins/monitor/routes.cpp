#include "routes.hpp"

#include <zlib.h>

#include <charconv>

namespace wrasse::monitor {
namespace {

using common::Refusal;
using httplib::Request;
using httplib::Response;

/// The server would compress JSON itself, with Brotli at its slowest.
constexpr const char* plain_bytes = "application/octet-stream";

/// 0 if it is left out.
std::int64_t number_in(const Request& request, const std::string& name, std::int64_t most = INT64_MAX) {
    const std::string text = request.has_param(name) ? request.get_param_value(name) : "0";
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && *end == '\0' && number >= 0 && number <= most) return number;
    throw Refusal{400, "'" + name + "' must be a whole number from 0 to " + std::to_string(most)};
}

void send_json(const Request& request, Response& response, const Json& json) {
    const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (request.get_header_value("Accept-Encoding").find("deflate") == std::string::npos) {
        return response.set_content(text, plain_bytes);
    }
    uLongf size = compressBound(text.size());
    std::vector<Bytef> packed(size);
    if (compress(packed.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) != Z_OK) {
        throw std::bad_alloc{};
    }
    response.set_header("Content-Encoding", "deflate");
    response.set_content(reinterpret_cast<const char*>(packed.data()), size, plain_bytes);
}

void send_state(const Follower& follower, const Request& request, Response& response) {
    const auto [dive, waiting] = follower.sight();
    Json state{{"waiting", waiting}};
    if (dive) {
        const std::int64_t since = request.get_param_value("run") == dive->id() ? number_in(request, "since") : 0;
        state["run"] = dive->state(number_in(request, "span", History::spans.size() - 1), since);
    }
    send_json(request, response, state);
}

void send_picture(Dive& dive, const Request& request, Response& response) {
    const Detail detail = request.has_param("small") ? Detail::small : Detail::full;
    const std::optional<Slide> slide = dive.slide(request.get_param_value("camera"), detail);
    if (slide && std::to_string(slide->serial) != request.get_param_value("shown")) {
        response.set_content(slide->bytes, plain_bytes);
    } else {
        response.status = 204;
    }
}

void send_thumbnail(Dive& dive, const Request& request, Response& response) {
    const std::string jpeg = dive.thumbnail(request.get_param_value("summary"), Time{number_in(request, "time")});
    if (jpeg.empty()) {
        response.status = 204;
    } else {
        response.set_content(jpeg, "image/jpeg");
    }
}

void pass_command(Dive& dive, const Request& request, Response& response) {
    Json order{{"command", request.path.substr(1)}};
    if (request.path == "/set") order.update({{"target", request.get_param_value("target")}, {"value", request.body}});
    const Json answer = command(dive, order);
    if (answer.contains("error")) throw Refusal{422, answer.at("error")};
    send_json(request, response, answer);
}

}  // namespace

void add_routes(common::PageServer& server, const Follower& follower) {
    // Each call names the run that its page shows, so that a page left behind cannot stop the next one.
    const auto of_dive = [&follower](void (*handler)(Dive&, const Request&, Response&)) {
        return [&follower, handler](const Request& request, Response& response) {
            const std::shared_ptr<Dive> dive = follower.sight().dive;
            if (!dive || dive->id() != request.get_param_value("run")) {
                throw Refusal{409, "this page was showing another run"};
            }
            handler(*dive, request, response);
        };
    };
    server.get("/state", std::bind_front(send_state, std::cref(follower)));
    server.get("/picture", of_dive(send_picture));
    server.get("/thumbnail", of_dive(send_thumbnail));
    server.post("/(set|stop)", of_dive(pass_command));
}

}  // namespace wrasse::monitor
