#include "server.hpp"

#include "common/jpeg.hpp"
#include "common/page_server.hpp"
#include "frames.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include <future>
#include <mutex>
#include <random>

namespace wrasse::steering {
namespace {

using common::Refusal;
using httplib::Request;
using httplib::Response;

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

    /// Takes one request at a time.
    httplib::Server::Handler handler(void (Desk::*method)(const Request&, Response&)) {
        return [this, method](const Request& request, Response& response) {
            const std::scoped_lock lock{mutex_};
            (this->*method)(request, response);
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
    const std::vector<common::PageFile> files{
#include "page_files.inc"
    };
    common::PageServer server{files, {.port = port}};
    server.get("/state", desk.handler(&Desk::state));
    server.get("/frame", desk.handler(&Desk::frame));
    server.post("/(label|skip|undo)", desk.handler(&Desk::change));
    ready(fmt::format("http://127.0.0.1:{}/", server.port()));
    server.serve();
}

}  // namespace wrasse::steering
