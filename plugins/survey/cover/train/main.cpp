/// `wrasse train cover`: fits a classifier of coral to images and their masks.
#include "common/tool.hpp"
#include "cover/train/training.hpp"

#include <CLI/CLI.hpp>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    wrasse::survey::CoverRequest request;
    CLI::App app("Fits a classifier of coral to images and their masks.", "wrasse train cover");
    app.add_option("--images", request.images, "Folders of images")->required()->check(CLI::ExistingDirectory);
    app.add_option("--masks", request.masks, "For each of those, a folder of masks with the same names")
        ->required()
        ->check(CLI::ExistingDirectory);
    app.add_option("--coral", request.coral, "The masks' values for coral, such as 0-5,7 or the colour ff8000")
        ->required()
        ->delimiter(',');
    app.add_option("--ignore", request.ignore, "Their values to leave out. All others are not coral")->delimiter(',');
    app.add_option("--out", request.out, "A new folder for the classifier and its report")->required();
    app.add_option("--from", request.from, "A pretrained ResNet-18, as safetensors, to describe the images too");
    app.add_option("--photo", request.photo, "A regular expression that finds the photo in the name of each tile");
    app.option_defaults()->always_capture_default();
    app.add_option("--folds", request.folds, "Of cross-validation, or 0 for none")
        ->check(CLI::Range(2, 100) | CLI::IsMember({0}));
    app.add_option("--seed", request.seed, "The same files and seed give the same classifier");
    return wrasse::common::run_tool(app, argc, argv, [&] { train_cover(request); });
}
