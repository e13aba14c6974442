#include "server.hpp"

#include "common/jpeg.hpp"
#include "frames.hpp"

#include <fmt/core.h>
#include <httplib.h>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include <future>
#include <mutex>
#include <random>

namespace wrasse::steering {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr const char* plain_text = "text/plain; charset=utf-8";
constexpr const char* page_html =
#include "page.html.inc"
    ;
constexpr const char* page_js =
#include "page.js.inc"
    ;

/// A request that is answered with an HTTP status and a reason.
struct Refusal : std::runtime_error {
    Refusal(int code, const std::string& reason) : std::runtime_error(reason), status(code) {}
    int status;
};

/// Any site that the user visits can have the browser call loopback, or point a name of its own at it. The port is
/// not checked, since an SSH tunnel may change it.
bool is_from_own_page(const Request& request) {
    const std::string host = request.get_header_value("Host");
    const std::string name = host.substr(0, host.rfind(':'));
    const std::string site = request.get_header_value("Sec-Fetch-Site");
    return (name == loopback || name == "localhost") &&
           (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host) &&
           (site.empty() || site == "same-origin" || site == "none" || request.path == "/");
}

std::string screen_jpeg(cv::Mat image) {
    constexpr double longest_side = 1600;
    constexpr int quality = 90;
    if (const double scale = longest_side / std::max(image.cols, image.rows); scale < 1) {
        const cv::Size size{std::max(cvRound(image.cols * scale), 1), std::max(cvRound(image.rows * scale), 1)};
        cv::resize(image, image, size, 0, 0, cv::INTER_AREA);
    }
    return common::encode_jpeg(image, quality);
}

/// Decodes the next frame while a person looks at this one, since finding a frame in a video can take seconds.
class Projector {
public:
    explicit Projector(FrameReader& reader) : reader_(reader) {}

    std::string jpeg(const FrameId& id, const Worklist::Item* following) {
        if (!slide_.valid() || id != loaded_) load(id);
        std::future<std::string> shown = std::move(slide_);
        shown.wait();
        if (following != nullptr) load(following->id);
        return shown.get();
    }

private:
    void load(const FrameId& id) {
        if (slide_.valid()) slide_.wait();  // The reader serves one thread at a time.
        loaded_ = id;
        slide_ = std::async(std::launch::async, [this, id] { return screen_jpeg(pixels_of(id, reader_)); });
    }

    FrameReader& reader_;
    FrameId loaded_;
    std::future<std::string> slide_;
};

int class_in(const Request& request, const char* name) {
    for (int each = -3; each <= 3; ++each) {
        if (request.get_param_value(name) == std::to_string(each)) return each;
    }
    throw Refusal{400, fmt::format("'{}' must be a whole number from -3 to 3", name)};
}

/// What the page's script calls. Each call names the step that the page shows, so that a second tab, a repeated request
/// or a page left from an earlier sitting cannot label a frame that nobody saw.
class Desk {
public:
    Desk(Worklist& worklist, FrameReader& reader) : worklist_(worklist), projector_(reader) {}

    void state(const Request& /*request*/, Response& response) {
        nlohmann::json json{{"step", std::to_string(step_)},
                            {"csv", worklist_.csv().string()},
                            {"labelled", worklist_.labelled()},
                            {"skipped", worklist_.skipped()},
                            {"waiting", worklist_.waiting()}};
        if (const Worklist::Item* item = worklist_.current()) {
            const Turn turn = item->turn.value_or(Turn{});
            json["frame"] = {{"name", name_of(item->id)}, {"yaw", turn.yaw}, {"pitch", turn.pitch}};
            if (item->uncertainty) json["frame"]["uncertainty"] = *item->uncertainty;
        }
        response.set_content(json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), "application/json");
    }

    void frame(const Request& request, Response& response) {
        check_step(request);
        const Worklist::Item* item = worklist_.current();
        if (item == nullptr) throw Refusal{404, "no frame is left"};
        response.set_content(projector_.jpeg(item->id, worklist_.following()), "image/jpeg");
    }

    void change(const Request& request, Response& response) {
        check_step(request);
        if (request.path == "/undo") {
            worklist_.undo();
        } else if (request.path == "/skip") {
            worklist_.answer(std::nullopt);
        } else {
            worklist_.answer(Turn{class_in(request, "yaw"), class_in(request, "pitch")});
        }
        ++step_;
        state(request, response);
    }

    /// Takes one request at a time, and answers a failure with its cause.
    httplib::Server::Handler handler(void (Desk::*method)(const Request&, Response&)) {
        return [this, method](const Request& request, Response& response) {
            const std::scoped_lock lock{mutex_};
            try {
                (this->*method)(request, response);
            } catch (const std::exception& error) {
                const auto* refusal = dynamic_cast<const Refusal*>(&error);
                response.status = refusal != nullptr ? refusal->status : 500;
                response.set_content(error.what(), plain_text);
            }
        };
    }

private:
    void check_step(const Request& request) const {
        if (request.get_param_value("step") != std::to_string(step_)) {
            throw Refusal{409, "this page was out of date, perhaps because another is open"};
        }
    }

    Worklist& worklist_;
    Projector projector_;
    std::mutex mutex_;
    std::uint64_t step_ = std::uint64_t{std::random_device{}()} << 32;
};

}  // namespace

void serve(Worklist& worklist, FrameReader& reader, int port, const std::function<void(const std::string&)>& ready) {
    Desk desk{worklist, reader};
    httplib::Server server;
    // The library's own options would let two servers share a port.
    server.set_socket_options([](int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // On a connection that stayed open, the unread body of a refused request would pass for the next request.
    server.set_keep_alive_max_count(1);
    server.set_payload_max_length(1024);
    server.set_default_headers(
        {{"Cache-Control", "no-store"},
         {"X-Content-Type-Options", "nosniff"},
         {"Content-Security-Policy",
          "default-src 'self'; style-src 'unsafe-inline'; img-src blob: data:; frame-ancestors 'none'"}});
    server.set_pre_routing_handler([](const Request& request, Response& response) {
        if (is_from_own_page(request)) return httplib::Server::HandlerResponse::Unhandled;
        response.status = 403;
        response.set_content("Only the page at the address that wrasse label printed is served.\n", plain_text);
        return httplib::Server::HandlerResponse::Handled;
    });

    server.Get("/", [](const Request&, Response& response) { response.set_content(page_html, "text/html"); });
    server.Get("/page.js",
               [](const Request&, Response& response) { response.set_content(page_js, "text/javascript"); });
    server.Get("/state", desk.handler(&Desk::state));
    server.Get("/frame", desk.handler(&Desk::frame));
    server.Post("/(label|skip|undo)", desk.handler(&Desk::change));

    const int bound = port == 0 ? server.bind_to_any_port(loopback) : server.bind_to_port(loopback, port) ? port : -1;
    if (bound < 0) throw std::runtime_error{fmt::format("cannot listen on port {}; choose another with --port", port)};
    ready(fmt::format("http://{}:{}/", loopback, bound));
    if (!server.listen_after_bind()) throw std::runtime_error{"the server stopped accepting connections"};
}

}  // namespace wrasse::steering
