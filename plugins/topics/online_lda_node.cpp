#include "common/downward_camera.hpp"
#include "online_lda.hpp"
#include "rost/model_csv.hpp"
#include "storage.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/topics.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>
#include <strings.h>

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

    Param<int> count{this, "count", 6, between(0, max_topics), "Number of topics; 0 for as many as the dive calls for"};
    Param<int> most{this, "most", 32, between(1, max_topics), "With a count of 0: the most topics"};
    Param<double> price{this, "price", defaults.price, between(0.01, 100),
                        "With a count of 0: how much a new topic must explain. Smaller: more topics"};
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

    Param<Path> resume{this, "resume", Path{}, "A model to start from: an earlier dive's, or rost-cli's .csv"};
    Param<Path> save_to{this, "save", Path{}, "Where to save the model; by default in the run's folder"};
    Param<bool> save_csv{this, "save_csv", false,
                         "At the end, also write rost-cli's topicmodel.csv in the run's folder"};
    Param<double> save_every{this, "save_every_s", 60.0, above(0), "Time between saves, besides the one at the end"};

    Param<double> ground_cell{this, "cell_m", 0.5, between(1e-3, 1e6), "With a pose: side of a cell on the sea floor"};
    common::DownwardCameraParams camera{this};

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
        if (resume->empty()) return;
        const bool is_csv = strcasecmp(resume->extension().c_str(), ".csv") == 0;
        take_over(is_csv ? read_model_csv(*resume) : read_model(*resume), {.random = seed()}, resume->string());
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
        auto word_given_topic = allocate<float>(std::size_t{words->vocabulary_size} * model->counts().topics());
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
        metric("count", static_cast<double>(model->counts().topics()));
        metric("stored_words", static_cast<double>(model->stored_words()));
        metric("memory_bytes", static_cast<double>(model->stored_bytes() + model->counts().bytes()));
        if (*save_csv) write_model_csv(run_folder() / "topicmodel.csv", model->counts());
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
                .seed = seed(),
                .most_topics = static_cast<std::size_t>(*count == 0 ? *most : 0),
                .price = *price};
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
        if (*count != 0 && std::cmp_not_equal(saved.topics, *count)) {
            throw std::runtime_error(fmt::format("{0} has {1} topics but 'count' is {2}: set 'count' to {1}, or to 0",
                                                 source, saved.topics, *count));
        }
        Counts counts = unpack(saved);
        OnlineLda::Progress progress = unpack(saved_progress, counts);
        model.emplace(std::move(counts), settings(), std::move(progress));
        vocabulary = saved.vocabulary;
    }

    void match_vocabulary() {
        if (!model) {
            model.emplace(Counts(words->vocabulary_size, std::max(*count, 1)), settings());
            vocabulary = words->vocabulary;
        }
        const std::size_t size = model->counts().vocabulary();
        if (vocabulary == unknown_vocabulary && words->vocabulary_size != size) {
            throw std::runtime_error(fmt::format(
                "{0} has counts for {1} words, but these words have a vocabulary of {2}: if they are the words that it "
                "was learned from, set their 'vocabulary_size' to {1}",
                resume->empty() ? "the model" : resume->string(), size, words->vocabulary_size));
        }
        if (vocabulary == unknown_vocabulary) vocabulary = words->vocabulary;
        if (words->vocabulary == vocabulary && words->vocabulary_size == size) return;
        throw std::runtime_error(fmt::format(
            "{} was learned in another vocabulary ({} words, fingerprint {:016x}) than that of these words ({} words, "
            "{:016x}): make the words with the same settings as before, or start a new model",
            resume->empty() ? "the model" : resume->string(), size, vocabulary, words->vocabulary_size,
            words->vocabulary));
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
        if (!pose || !common::is_usable(pose->pose)) {
            if (pose.connected() && frames_without_pose++ == 0) warn("a frame has no pose: such frames use pixels");
            view(words->width, words->height);
            model->add({words->ids, words->x, words->y, static_cast<float>(*cell)});
            return;
        }
        if (!std::exchange(viewpoint.has_origin, true)) viewpoint.origin = pose->pose.position;
        const auto [x, y] = (*camera).project(*words, pose->pose, viewpoint.origin);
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
