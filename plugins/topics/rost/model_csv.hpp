/// rost-cli's topicmodel.csv: a row for each topic, with a count for each word.
#pragma once

#include "storage.hpp"

namespace wrasse::topics {

/// The file does not say what its words mean, so the model's fingerprint is `unknown_vocabulary`.
SavedModel read_model_csv(const std::filesystem::path& file);

void write_model_csv(const std::filesystem::path& file, const Counts& counts);

}  // namespace wrasse::topics
