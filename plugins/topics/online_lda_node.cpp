#include "downward_camera.hpp"
#include "online_lda.hpp"
#include "storage.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/topics.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace wrasse::topics {

/// What the positions of the last frame meant.
struct Viewpoint {
    std::uint32_t width = 0;  ///< 0 for world coordinates.
    std::uint32_t height = 0;
    bool has_origin = false;
    Point origin{};  ///< The first position. Floats keep their precision near it, even on a UTM grid.
};
WRASSE_MESSAGE(Viewpoint, "wrasse_topics/Viewpoint", "The coordinates in use", width, height, has_origin, origin);

struct State {
    std::uint32_t version = 1;
    SavedModel model{};
    SavedProgress progress{};
    Viewpoint viewpoint{};
};
WRASSE_MESSAGE(State, "wrasse_topics/State", "All of topics.online_lda", version, model, progress, viewpoint);

struct OnlineLdaNode : Node {
    static constexpr Settings defaults{};
    enum class Neighbourhood { spatiotemporal, image };

    Input<Words> words{this, "words", "The visual words of each frame"};
    Latest<PoseStamped> pose{this, "pose", 500ms, "Puts the words of a downward camera on the sea floor", optional};
    Output<Topics> topics{this, "topics", "Each frame as a mixture of topics"};

    Param<int> count{this, "count", 6, between(1, max_topics), "Number of topics"};
    Param<double> alpha{this, "alpha", 0.3, between(1e-6, 1e6), "Smaller: fewer topics in one place"};
    Param<double> beta{this, "beta", 0.2, between(1e-6, 1e6), "Smaller: fewer words in one topic"};
    Param<Neighbourhood> neighbourhood{this, "neighbourhood", Neighbourhood::spatiotemporal,
                                       one_of({"spatiotemporal", "image"}),
                                       "A word's context: the cells around it, or its whole image as in plain LDA"};
    Param<double> cell{this, "cell_px", 32.0, between(1, 1e6), "Side of a cell, in the words' pixels"};

    Param<int> sweeps{this, "sweeps", defaults.sweeps, between(0, 1000), "Passes over a frame when it arrives"};
    Param<double> refinement{this, "refinement", 1.0, between(0, 1000),
                             "Stored words relabelled when a frame arrives, for each word in it"};
    Param<int> idle_slices{this, "idle_slices", 1, between(0, 1000),
                           "Slices of refinement between frames on the stepped clock; 0 for none on either clock"};
    Param<double> recency{this, "recency", defaults.recency, between(1, 1e6),
                          "The a of Beta(a, 1): how strongly refinement favours recent words"};
    Param<double> newest_share{this, "newest_share", defaults.newest_share, between(0, 1),
                               "Share of refinement kept for the newest frame"};
    Param<int> memory{this, "memory_mib", defaults.memory >> 20, between(1, max_memory >> 20),
                      "Memory for the model. When it is full, the oldest labels become final"};

    Param<Path> resume{this, "resume", Path{}, "A model from an earlier dive to start from"};
    Param<Path> save_to{this, "save", Path{}, "Where to save the model; by default in the run's folder"};
    Param<double> save_every{this, "save_every_s", 60.0, above(0), "Time between saves, besides the one at the end"};

    Param<double> ground_cell{this, "cell_m", 0.5, between(1e-3, 1e6), "With a pose: side of a cell on the sea floor"};
    Param<double> altitude{this, "altitude_m", 2.0, between(1e-3, 1e4), "With a pose: height above the sea floor"};
    Param<double> field_of_view{this, "field_of_view_rad", 1.87, between(0.01, 3), "With a pose: across the image"};
    Param<double> camera_yaw{this, "camera_yaw_rad", 0.0, between(-6.3, 6.3),
                             "With a pose: direction of the image's top edge, to the left of forward"};

    std::optional<OnlineLda> model;
    std::uint64_t vocabulary = 0;
    Viewpoint viewpoint;
    bool owns_file = false;
    Time saved_at{};
    std::size_t idle_words = 0;
    std::size_t frames_without_pose = 0;
    double surprisal = 0;  ///< Of all words as they arrived, in nats.
    double words_seen = 0;

    void start() override {
        check_writable(model_file());
        if (*idle_slices > 0) set_idle(*idle_slices);
        if (!resume->empty()) take_over(read_model(*resume), {.random = seed()}, resume->string());
    }

    void process() override {
        claim_file();
        match_vocabulary();
        learn();
        model->refine(static_cast<std::size_t>(*refinement * static_cast<double>(words->ids.size())));
        idle_words = 0;
        surprisal += std::log(model->perplexity()) * static_cast<double>(words->ids.size());
        words_seen += static_cast<double>(words->ids.size());

        auto labels = allocate<Label>(words->ids.size());
        auto word_given_topic = allocate<float>(std::size_t{words->vocabulary_size} * *count);
        model->labels(labels);
        model->word_given_topic(word_given_topic);
        topics.send(
            {*words, std::move(labels), model->distribution(), model->perplexity(), std::move(word_given_topic)});
        checkpoint();
    }

    bool idle() override {
        constexpr std::size_t most_sweeps = 20;  // Then rest, rather than spend the battery on a stalled camera.
        if (!model) return false;
        idle_words += model->refine(words_in_a_slice);
        return idle_words < most_sweeps * model->stored_words();
    }

    Bytes save() const override {
        if (!model) return {};
        return cdr::encode(State{
            .model = pack(model->counts(), vocabulary), .progress = pack(model->progress()), .viewpoint = viewpoint});
    }

    void restore(std::span<const std::byte> bytes) override {
        if (bytes.empty()) return;
        const auto state = cdr::decode<State>(bytes);
        if (state.version != State{}.version) throw std::runtime_error("the state is from another version of the node");
        take_over(state.model, state.progress, "the saved state");
        viewpoint = state.viewpoint;
        owns_file = true;
    }

    void stop() override {
        if (pose.connected()) metric("frames_without_pose", static_cast<double>(frames_without_pose));
        if (!model) return;
        if (words_seen > 0) metric("perplexity", std::exp(surprisal / words_seen));
        if (model->stored_words() > 0) metric("final_perplexity", model->stored_perplexity());
        metric("stored_words", static_cast<double>(model->stored_words()));
        metric("memory_bytes", static_cast<double>(model->stored_bytes() + model->counts().bytes()));
        claim_file();
        write_model(model_file(), pack(model->counts(), vocabulary));
    }

private:
    Settings settings() const {
        return {.priors = {*alpha, *beta},
                .sweeps = *sweeps,
                .recency = *recency,
                .newest_share = *newest_share,
                .memory = static_cast<std::size_t>(*memory) << 20,
                .seed = seed()};
    }

    Path model_file() const {
        std::string name = node_path() + ".model";
        std::ranges::replace(name, '/', '-');
        return save_to->empty() ? run_folder() / name : *save_to;
    }

    /// A model may only replace one that it continues. Not in start(), where a successor has yet to be restored.
    void claim_file() {
        if (!owns_file && exists(*save_to) && (resume->empty() || !equivalent(*resume, *save_to))) {
            throw std::runtime_error(
                fmt::format("{} holds the model of another dive: set 'resume' to it too to carry on with it, or 'save' "
                            "to a new name",
                            save_to->string()));
        }
        owns_file = true;
    }

    void take_over(const SavedModel& saved, const SavedProgress& saved_progress, const std::string& source) {
        if (std::cmp_not_equal(saved.topics, *count)) {
            throw std::runtime_error(
                fmt::format("{0} has {1} topics but 'count' is {2}: set 'count' to {1}", source, saved.topics, *count));
        }
        Counts counts = unpack(saved);
        OnlineLda::Progress progress = unpack(saved_progress, counts);
        model.emplace(std::move(counts), settings(), std::move(progress));
        vocabulary = saved.vocabulary;
    }

    void match_vocabulary() {
        if (!model) {
            model.emplace(Counts(words->vocabulary_size, *count), settings());
            vocabulary = words->vocabulary;
        }
        if (words->vocabulary == vocabulary && words->vocabulary_size == model->counts().vocabulary()) return;
        throw std::runtime_error(fmt::format(
            "{} was learned in another vocabulary ({} words, fingerprint {:016x}) than that of these words ({} words, "
            "{:016x}): make the words with the same settings as before, or start a new model",
            resume->empty() ? "the model" : resume->string(), model->counts().vocabulary(), vocabulary,
            words->vocabulary_size, words->vocabulary));
    }

    bool pose_is_usable() const {
        if (!pose) return false;
        const auto& [position, q] = pose->pose;
        return std::hypot(position.x, position.y) < 1e12 &&
               std::isnormal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    }

    /// Frames are neighbours only while their positions mean the same.
    void view(std::uint32_t width, std::uint32_t height) {
        if (width != viewpoint.width || height != viewpoint.height) model->cut();
        viewpoint.width = width;
        viewpoint.height = height;
    }

    void learn() {
        if (*neighbourhood == Neighbourhood::image) {
            const std::vector<float> one_place(words->ids.size());
            model->cut();
            return model->add({words->ids, one_place, one_place});
        }
        if (!pose_is_usable()) {
            if (pose.connected() && frames_without_pose++ == 0) warn("a frame has no pose: such frames use pixels");
            view(words->width, words->height);
            model->add({words->ids, words->x, words->y, static_cast<float>(*cell)});
            return;
        }
        const auto& [position, q] = pose->pose;
        if (!std::exchange(viewpoint.has_origin, true)) viewpoint.origin = position;
        std::vector<float> x(words->x.begin(), words->x.end());
        std::vector<float> y(words->y.begin(), words->y.end());
        DownwardCamera{*field_of_view, *camera_yaw, *altitude}.project(
            {position.x - viewpoint.origin.x, position.y - viewpoint.origin.y}, {q.x, q.y, q.z, q.w},
            {static_cast<double>(words->width), static_cast<double>(words->height)}, x, y);
        view(0, 0);
        model->add({words->ids, x, y, static_cast<float>(*ground_cell)});
    }

    /// A full disk must not stop the dive. The save at the end reports it as a failure.
    void checkpoint() {
        if (observed() - saved_at < from_seconds(*save_every)) return;
        saved_at = observed();
        try {
            write_model(model_file(), pack(model->counts(), vocabulary));
        } catch (const std::system_error& error) {
            warn(error.what());
        }
    }
};
WRASSE_NODE(OnlineLdaNode, "topics.online_lda", "Learns what the scene is made of, and labels each word with a topic");

}  // namespace wrasse::topics
