#include "cover/train/training.hpp"

#include "common/footage.hpp"
#include "common/tool.hpp"
#include "common/working_size.hpp"
#include "cover/train/fitting.hpp"
#include "cover/train/legend.hpp"
#include "cover/train/pairs.hpp"
#include "cover/train/report.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <wrasse/messages/opencv.hpp>

#include <algorithm>
#include <set>

namespace wrasse::survey {
namespace {

using common::WrongCall;

constexpr std::size_t most_patches = 100'000;  ///< 200 MB with a ResNet-18
constexpr std::size_t most_pictures = 24;

cv::Mat read_image(const std::filesystem::path& file) {
    try {
        return as_mat(common::open_footage(file, 0, 1)->produce(1).last<Image>("image")).clone();
    } catch (const std::runtime_error& fault) {
        throw WrongCall{fmt::format("cannot read the image '{}': {}", file.string(), fault.what())};
    }
}

std::string some_of(const std::vector<std::filesystem::path>& files) {
    constexpr std::size_t most = 10;
    std::vector<std::string> names{files.begin(), files.begin() + std::min(files.size(), most)};
    if (files.size() > most) names.push_back(fmt::format("and {} more", files.size() - most));
    return fmt::to_string(fmt::join(names, ", "));
}

class CoverTraining {
public:
    explicit CoverTraining(const CoverRequest& request) : request_{request}, legend_{request.coral, request.ignore} {}

    void run() {
        if (exists(request_.out) && !(is_directory(request_.out) && is_empty(request_.out))) {
            throw WrongCall{request_.out.string() + " is not empty; give --out a new name"};
        }
        load_backbone();
        find_pairs();
        choose_folds();
        inspect();
        create_directories(request_.out);
        sample_patches();
        classifier_.head = fit_head(patches_, request_.seed);
        classifier_.save(request_.out / "model.safetensors");
        if (!folds_.empty()) validate();
        write_findings(request_.out, findings_);
        fmt::print("Wrote {0}/report.html. Use the classifier with: --set cover.model={0}/model.safetensors\n",
                   request_.out.string());
    }

private:
    void warn(const std::string& text) {
        fmt::print(stderr, "warning: {}\n", text);
        findings_.warnings.push_back(text);
    }

    void tell(const std::string& name, const std::string& value) {
        if (value.empty()) return;
        fmt::print(stderr, "{}: {}\n", name, value);
        findings_.settings.emplace_back(name, value);
    }

    void show_progress(const char* work, std::size_t index) const {
        if (isatty(STDERR_FILENO) == 0) return;
        fmt::print(stderr, "{} image {} of {}{}", work, index + 1, pairs_.size(),
                   index + 1 < pairs_.size() ? '\r' : '\n');
    }

    void load_backbone() {
        if (request_.from.empty()) return;
        try {
            classifier_.describe.backbone.emplace(resnet::Backbone::load(request_.from, cover_stages));
        } catch (const std::runtime_error& fault) {
            throw WrongCall{fault.what()};
        }
        tell("Backbone", request_.from);
    }

    void find_pairs() {
        if (request_.images.size() != request_.masks.size()) {
            throw WrongCall{"give one folder of --masks for each folder of --images, in the same order"};
        }
        Pairing pairing;
        for (std::size_t i = 0; i < request_.images.size(); ++i) pairing.add(request_.images[i], request_.masks[i]);
        if (!pairing.lone_images.empty()) warn("left out, having no mask: " + some_of(pairing.lone_images));
        if (!pairing.lone_masks.empty()) warn("left out, having no image: " + some_of(pairing.lone_masks));
        if (pairing.pairs.empty()) throw WrongCall{"no image has a mask: reef.jpg needs reef.png or reef_mask.png"};
        pairs_ = std::move(pairing.pairs);
        findings_.images = pairs_.size();
        classifier_.simulated = std::ranges::all_of(
            pairs_, [](const Pair& pair) { return pair.image.filename().string().starts_with(simulated_prefix); });
        tell("Images", fmt::format("{}{}", pairs_.size(), classifier_.simulated ? ", all simulated" : ""));
    }

    void choose_folds() {
        if (request_.folds == 0) return warn("with --folds 0, nothing says how good this classifier is");
        const bool by_prefix = request_.photo.empty();
        const auto photos = by_prefix ? photos_by_prefix(pairs_) : photos_by_pattern(pairs_, request_.photo);
        folds_ = folds_of(photos, request_.folds);
        const int count = std::ranges::max(folds_) + 1;
        if (count < 2) throw WrongCall{"validation needs two photos: add more, change --photo, or give --folds 0"};
        tell("Validation", fmt::format("{} folds of {} {}, such as '{}'", count,
                                       std::set<std::string>{photos.begin(), photos.end()}.size(),
                                       by_prefix ? "groups whose paths begin alike" : "photos", photos.front()));
    }

    /// Finds every fault in the files before the long work begins, and suits the description to the images.
    void inspect() {
        std::vector<int> patch_sides;
        std::vector<std::filesystem::path> greys;
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            show_progress("Checking", i);
            const cv::Mat image = read_image(pairs_[i].image);
            const cv::Size mask = legend_.read(pairs_[i].mask).size();
            if (std::abs(mask.aspectRatio() / image.size().aspectRatio() - 1) > 0.03) {
                throw WrongCall{fmt::format("the mask '{}' is {}x{}, but its image has another shape, {}x{}",
                                            pairs_[i].mask.string(), mask.width, mask.height, image.cols, image.rows)};
            }
            patch_sides.push_back(image.cols / common::patch_grid(image.size()).width);
            if (is_grey(image)) greys.push_back(pairs_[i].image);
        }
        legend_.require_both_classes();
        tell("Coral", legend_.values(coral));
        tell("Not coral", legend_.values(not_coral));
        tell("Ignored", legend_.values(ignored));
        for (const std::string& word : legend_.unused_words()) warn("no mask has the value " + word);

        std::ranges::sort(patch_sides);
        classifier_.describe.patch_px = std::clamp(patch_sides[patch_sides.size() / 2], 4, common::working_patch);
        classifier_.describe.colour = greys.empty();
        if (!greys.empty() && greys.size() < pairs_.size()) {
            warn("colour is not used, because these images are grey: " + some_of(greys));
        }
    }

    void sample_patches() {
        const auto share = static_cast<int>(std::max<std::size_t>(most_patches / pairs_.size(), 1));
        cv::RNG random{request_.seed + 1};
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            show_progress("Describing", i);
            const cv::Mat image = read_image(pairs_[i].image);
            patches_.push_back(Patches::sample(classifier_.describe(image), common::patch_grid(image.size()),
                                               legend_.read(pairs_[i].mask), share, random));
        }
    }

    void validate() {
        std::vector<Head> heads;
        for (int fold = 0; fold <= std::ranges::max(folds_); ++fold) {
            std::vector<Patches> others;
            for (std::size_t i = 0; i < pairs_.size(); ++i) {
                if (folds_[i] != fold) others.push_back(patches_[i]);
            }
            heads.push_back(fit_head(others, request_.seed));
        }
        const std::size_t stride = (pairs_.size() + most_pictures - 1) / most_pictures;
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            show_progress("Validating", i);
            if (patches_[i].coral.empty()) continue;
            const cv::Mat image = read_image(pairs_[i].image);
            const cv::Mat1b truth = legend_.read(pairs_[i].mask);
            const cv::Mat1b map = heads[folds_[i]].map(classifier_.describe(image), image.size());
            findings_.trials.push_back({pairs_[i].image, folds_[i], Confusion::of(truth, map),
                                        i % stride == 0 ? trial_picture(image, truth, map) : ""});
        }
        const Scores scores{findings_.trials};
        fmt::print(
            "Balanced accuracy {:.1f}%. Cover is out by {:.1f} points on average, and a constant guess by {:.1f}\n",
            100 * scores.balanced_accuracy(), 100 * scores.cover_error, 100 * scores.guessing_error);
        if (scores.cover_error >= scores.guessing_error) {
            warn("it measures an image's cover no better than a constant guess: check the masks against the overlays");
        }
    }

    const CoverRequest& request_;
    Legend legend_;
    std::vector<Pair> pairs_;
    std::vector<int> folds_;  ///< For each pair, or empty
    std::vector<Patches> patches_;
    Classifier classifier_;
    Findings findings_;
};

}  // namespace

void train_cover(const CoverRequest& request) { CoverTraining{request}.run(); }

}  // namespace wrasse::survey
