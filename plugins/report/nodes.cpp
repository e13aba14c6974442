#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include "exploration_sections.hpp"
#include "explore_csv.hpp"
#include "pictures.hpp"
#include "run_sections.hpp"
#include "summary_folder.hpp"

namespace wrasse::report {

struct Exploration : Node {
    static constexpr Role role = Role::observer;

    Matched<Image> image{this, "image", "Each frame, at the size that the summary's images should have"};
    Matched<Frame> frame{this, "frame", "Its number and source; without this, frames are counted here", optional};
    Matched<Topics> topics{this, "topics", "Its topics"};
    Matched<Surprise> surprise{this, "surprise", "Its surprise"};
    Matched<Summary> summary{this, "summary", "The summary after it, if there is one", optional};
    Matched<Speed> speed{this, "speed", "The speed that it asked for"};
    Latest<PoseStamped> pose{this, "pose", 500ms, "The vehicle's pose, for a map of the topics", optional};
    Latest<PoseStamped> reckoning{this, "reckoning", 500ms, "A rougher pose, used where there is no `pose`", optional};
    Latest<Odometry> truth{this, "truth", 500ms, "Ground truth, used in place of either", optional};

    Param<std::string> title{this, "title", "Dive report", "The page's heading"};
    Param<std::string> view{this, "view", "",
                            "Where a run explores with several cameras: a name for this one's folder and sections"};
    common::DownwardCameraParams camera{this};

    std::optional<ExploreCsv> csv;
    std::optional<SummaryFolder> summary_folder;
    DiveLog log;
    Album album;
    std::optional<FloorWords> floor;
    Time saved_at{};
    std::uint64_t frames_saved = 0;

    void check() const override {
        if (view->find_first_of("/.") != std::string::npos) {
            throw std::invalid_argument{"'view' names a folder in the run's, so leave out '/' and '.'"};
        }
    }

    void start() override {
        const Path folder = run_folder() / *view;
        if (!create_directories(folder / "summary")) {
            throw std::runtime_error{"another report already writes to " + folder.string() +
                                     "; give each its own 'view'"};
        }
        summary_folder.emplace(folder / "summary");
        csv.emplace(folder / "explore.csv");
        floor.emplace(*camera);
    }

    void process() override {
        const std::optional<Pose> at = best_pose();
        const Observation observation{observed().count(),
                                      frame ? *frame : Frame{.index = log.frames},
                                      *image,
                                      *topics,
                                      *surprise,
                                      summary ? *summary : Summary{},
                                      speed->v,
                                      at ? std::optional{at->position} : std::nullopt};
        csv->add(observation);
        log.add(observation);
        album.add(observation);
        if (at) floor->add(*topics, *at);
        if (observed() - saved_at >= 30s && log.frames - frames_saved >= 100) save_summary();  // In case power is lost.
    }

    void stop() override {
        save_summary();
        std::vector<Section> sections = exploration_sections(log, album, *floor);
        if (!view->empty()) {
            for (Section& section : sections)
                section.title = *view + (section.title.empty() ? "" : ": " + section.title);
        }
        publish(run_folder(), node_path(), {*title, footage_name(log)}, with_run_sections(sections, run_record()));
    }

    /// From one input throughout, since each has an origin of its own.
    std::optional<Pose> best_pose() const {
        const auto usable = [](const Pose& each) {
            return common::is_usable(each) ? std::optional{each} : std::nullopt;
        };
        if (truth.connected()) return truth ? usable(truth->pose.pose) : std::nullopt;
        const Latest<PoseStamped>& input = pose.connected() ? pose : reckoning;
        return input ? usable(input->pose) : std::nullopt;
    }

    void save_summary() {
        summary_folder->update(log.latest.summary, album);
        saved_at = observed();
        frames_saved = log.frames;
    }
};
WRASSE_NODE(Exploration, "report.exploration", "Writes explore.csv, summary/ and report.html");

struct Annotate : Node {
    static constexpr Role role = Role::observer;

    Matched<Image> input{this, "image", "Each frame"};
    Matched<Topics> topics{this, "topics", "Its topics"};
    Matched<Surprise> surprise{this, "surprise", "Its surprise"};
    Matched<Speed> speed{this, "speed", "The speed that it asked for"};
    Output<Image> output{this, "image", "The frame beside its topics, over gauges of surprise and speed"};
    Param<int> width{this, "width", 1280, between(256, 8192), "Of the annotated image, in pixels"};

    void process() override {
        const cv::Mat source = as_mat(*input);
        if (source.empty()) return;
        const cv::Size size = annotated_size(source.size(), *width);
        Buffer<std::uint8_t> pixels = allocate<std::uint8_t>(size.area() * 3);
        annotate(source, *topics, surprise->q, speed->v, cv::Mat{size, CV_8UC3, pixels.data()});
        output.send(as_image(std::move(pixels), size, 3));
    }
};
WRASSE_NODE(Annotate, "report.annotate", "Draws topics, surprise and speed on each frame, for a video");

}  // namespace wrasse::report
