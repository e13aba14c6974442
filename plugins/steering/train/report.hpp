#pragma once

#include "train/checkpoint.hpp"
#include "train/scores.hpp"

namespace wrasse::steering {

struct Findings {
    const Settings& settings;
    const Split& split;
    const Recipe& recipe;
    const Progress& progress;
    Model model;
    Scores validation;
    int samples;  ///< Of the masks, behind each prediction of `validation`
    bool finished;
};

/// Writes report.html, which needs no other file.
void write_report(const std::filesystem::path& folder, const Findings& findings);

/// Writes metrics.json, one flat object of numbers.
void write_metrics(const std::filesystem::path& folder, const Findings& findings);

/// Such as "40 s", "12 min" or "2.5 h".
std::string spell_duration(double seconds);

}  // namespace wrasse::steering
