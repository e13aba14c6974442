#include "train/checkpoint.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

namespace wrasse::steering {
namespace {

constexpr std::string_view checkpoint_version = "1";
constexpr std::int64_t curve_columns = sizeof(CurvePoint) / sizeof(float);

/// Leaves out the folders, so that a run and its footage can move to another computer.
std::string digest(std::span<const Sample> samples) {
    std::uint64_t sum = 0;
    for (const auto& [id, turn, origin] : samples) {
        for (const unsigned char c :
             fmt::format("{} {} {} {};", id.file.filename().string(), id.frame.value_or(0), turn.yaw, turn.pitch)) {
            sum = sum * 131 + c;
        }
    }
    return fmt::format("{} (checksum {:08x})", samples.size(), sum % 0xfffffffb);
}

}  // namespace

Recipe recipe_of(const Settings& settings, const Split& split) {
    const auto text = [](auto value) { return fmt::format("{}", value); };
    const auto& [from, width, size, dropout] = settings.start;
    return {{"frames for training", digest(split.training)},
            {"frames for validation", digest(split.validation)},
            {"--from", from.empty() ? "not given" : from.filename().string()},
            {"--width", width ? text(*width) : "not given"},
            {"--size", size ? fmt::format("{}x{}", size->width, size->height) : "not given"},
            {"--dropout", dropout ? text(*dropout) : "not given"},
            {"--batch", text(settings.batch)},
            {"--learning-rate", text(settings.schedule.learning_rate)},
            {"--one-cycle", text(settings.schedule.one_cycle)},
            {"--regularisation", text(settings.objective.regularisation)},
            {"--entropy", text(settings.objective.entropy)},
            {"--smoothing", text(settings.objective.smoothing)},
            {"--no-mirror", text(!settings.augmentation.mirror)},
            {"--brightness", text(settings.augmentation.brightness)},
            {"--noise", text(settings.augmentation.noise)},
            {"--seed", text(settings.seed)}};
}

void save_checkpoint(const std::filesystem::path& path, Checkpoint checkpoint, const Recipe& recipe) {
    auto& [model, moments, progress] = checkpoint;
    model.tensors.merge(moments);
    Tensor& curve = model.tensors["curve"];
    curve.shape = {std::ssize(progress.curve), curve_columns};
    for (const CurvePoint& point : progress.curve) {
        for (const float value : std::bit_cast<std::array<float, curve_columns>>(point)) curve.values.push_back(value);
    }
    model.notes.insert(recipe.begin(), recipe.end());
    model.notes.emplace("checkpoint_version", checkpoint_version);
    model.notes["step"] = std::to_string(progress.step);
    model.notes["seconds"] = std::to_string(progress.seconds);
    save_model(path, model);
}

Checkpoint load_checkpoint(const std::filesystem::path& path, const Recipe& recipe) {
    Checkpoint checkpoint{load_model(path)};
    auto& [model, moments, progress] = checkpoint;
    Metadata notes = std::exchange(model.notes, {});
    if (notes["checkpoint_version"] != checkpoint_version) {
        throw WrongCall{fmt::format("'{}' is no checkpoint of version {}; begin a new run with --from and this file",
                                    path.string(), checkpoint_version)};
    }
    std::string changes;
    for (const auto& [name, value] : recipe) {
        if (notes[name] != value) changes += fmt::format("\n{}: {} then, {} now", name, notes[name], value);
    }
    if (!changes.empty()) {
        throw WrongCall{
            fmt::format("cannot resume a run with other settings. Change them back, or begin a new run with "
                        "--from {}{}",
                        path.string(), changes)};
    }
    progress = {std::stoll(notes["step"]), std::stod(notes["seconds"])};
    for (std::span values = model.tensors["curve"].values; values.size() >= curve_columns;
         values = values.subspan(curve_columns)) {
        std::array<float, curve_columns> row{};
        std::ranges::copy(values.first(curve_columns), row.begin());
        progress.curve.push_back(std::bit_cast<CurvePoint>(row));
    }
    for (auto& [name, tensor] : model.tensors) {
        if (name.starts_with("adam.")) moments[name] = std::move(tensor);
    }
    return checkpoint;
}

}  // namespace wrasse::steering
