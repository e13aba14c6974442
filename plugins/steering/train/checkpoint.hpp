/// All that a run needs to go on as if it had never stopped. The file is also a steering model.
#pragma once

#include "train/samples.hpp"
#include "train/settings.hpp"

namespace wrasse::steering {

/// Cross-entropy is the mean of both heads'. Training figures are over the steps since the point before. Validation
/// figures are not numbers when nothing is held out.
struct CurvePoint {
    float step = 0;
    float learning_rate = 0;
    float training_cross_entropy = 0, training_yaw = 0, training_pitch = 0;
    float validation_cross_entropy = 0, validation_yaw = 0, validation_pitch = 0;
};

struct Progress {
    std::int64_t step = 0;
    double seconds = 0;
    std::vector<CurvePoint> curve{};
};

struct Checkpoint {
    Model model{};
    Tensors moments{};
    Progress progress{};
};

/// Whatever decides the steps of a run, its length aside, by the name that the user knows it under.
using Recipe = Metadata;
Recipe recipe_of(const Settings& settings, const Split& split);

void save_checkpoint(const std::filesystem::path& path, Checkpoint checkpoint, const Recipe& recipe);

/// Throws if the run that saved it had another recipe.
Checkpoint load_checkpoint(const std::filesystem::path& path, const Recipe& recipe);

}  // namespace wrasse::steering
