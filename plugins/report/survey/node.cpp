#include "run_sections.hpp"
#include "sections.hpp"

#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/node.hpp>

#include <cmath>
#include <fstream>
#include <map>

namespace wrasse::report {

struct SurveyReport : Node {
    static constexpr Role role = Role::observer;

    Input<Contents> contents{this, "contents", "What the recording holds, to say what is missing", optional};
    Input<Image> image{this, "image", "Each frame of the forward camera", optional};
    Input<Cover> cover{this, "cover", "The coral in that frame", optional};
    Input<Image> overlay{this, "overlay", "The frame with its coral marked", optional};
    Input<Obstacles> obstacles{this, "obstacles", "The obstacles in that frame", optional};
    Input<Trajectory> trajectory{this, "trajectory", "The track from the downward camera", optional};
    Latest<Manoeuvre> manoeuvre{this, "manoeuvre", forever, "The turn that was chosen", optional};
    Latest<Imu> imu{this, "imu", forever, "Gives the rate of turn, which stands in for `manoeuvre`", optional};
    Param<std::string> title{this, "title", "", "The page's heading, if no other report gives one"};

    Survey survey;
    std::map<Time, SurveyFrame> waiting;  ///< For their measures, which come late on the live clock
    std::ofstream csv;

    void start() override {
        csv.open(run_folder() / "survey.csv", std::ios::binary);
        append(survey_csv_header);
    }

    void process() override {
        constexpr std::size_t most_waiting = 64;
        if (contents) survey.contents = *contents;
        if (trajectory) survey.trajectory = *trajectory;
        if (image) {
            SurveyFrame& frame = frame_at(image.time());
            if (manoeuvre && image.time() - manoeuvre.time() < 1s) frame.yaw_class = manoeuvre->yaw;
            if (imu && image.time() - imu.time() < 1s && std::abs(imu->angular_velocity.z) < 100)
                frame.turn_rate = imu->angular_velocity.z;
        }
        if (cover) frame_at(cover.time()).add(*cover);
        if (obstacles) frame_at(obstacles.time()).obstacles = *obstacles;
        if (overlay) {
            if (const auto coral = frame_at(overlay.time()).coral)
                survey.log.add_overlay(overlay.time().count(), *coral, *overlay);
        }
        while (waiting.size() > most_waiting) settle();
    }

    void stop() override {
        while (!waiting.empty()) settle();
        for (const auto& [name, value] : survey_metrics(survey)) metric(name, value);
        const Heading heading{title->empty() ? "Dive survey" : *title, std::string{survey.contents.name.view()}};
        publish(run_folder(), node_path(), heading, with_run_sections(survey_sections(survey), run_record()));
    }

private:
    SurveyFrame& frame_at(Time time) { return waiting.try_emplace(time, SurveyFrame{time.count()}).first->second; }

    void settle() {
        const SurveyFrame frame = std::move(waiting.extract(waiting.begin()).mapped());
        if (survey.log.frames > 0 && frame.time <= survey.log.end) return;
        append(frame.csv_row(survey.log.frames));
        survey.log.add(frame);
    }

    void append(std::string_view text) {
        if (!(csv << text << std::flush))
            throw std::system_error{errno, std::generic_category(), "cannot write survey.csv"};
    }
};
WRASSE_NODE(SurveyReport, "report.survey",
            "Writes survey.csv, and adds a dive's cover, obstacles and track to report.html");

}  // namespace wrasse::report
