/// The two stored forms of a model: a file for the next dive, and the full state for a successor in this one.
#pragma once

#include "online_lda.hpp"

#include <wrasse/message.hpp>

#include <filesystem>

namespace wrasse::topics {

/// The fingerprint of a model that fits any vocabulary of its size.
inline constexpr std::uint64_t unknown_vocabulary = 0;

/// What has been learned, and the vocabulary that it was learned in.
struct SavedModel {
    std::uint64_t vocabulary = 0;  ///< Its fingerprint.
    std::uint32_t vocabulary_size = 0;
    std::uint32_t topics = 0;
    Array<std::int32_t> counts{};  ///< At [word * topics + topic].
};
WRASSE_MESSAGE(SavedModel, "wrasse_topics/Model", "Counts of words by topic", vocabulary, vocabulary_size, topics,
               counts);

struct SavedFrame {
    Array<std::uint32_t> ends{};  ///< Of the cells.
    Array<CellIndex> links{};     ///< Six for each cell: beside, earlier, later.
    Array<Word> words{};
    Array<Label> labels{};
};
WRASSE_MESSAGE(SavedFrame, "wrasse_topics/Frame", "The labelled words of one frame", ends, links, words, labels);

struct SavedProgress {
    std::uint64_t random = 0;
    Array<SavedFrame> frames{};
    Array<std::int64_t> places{};  ///< Column, then row.
    float side = 0;
};
WRASSE_MESSAGE(SavedProgress, "wrasse_topics/Progress", "The words being refined", random, frames, places, side);

SavedModel pack(const Counts& counts, std::uint64_t vocabulary);
SavedProgress pack(const OnlineLda::Progress& progress);

/// These two throw a std::exception for what `pack` could not have made.
Counts unpack(const SavedModel& saved);
OnlineLda::Progress unpack(const SavedProgress& saved, const Counts& counts);

/// Replaces `file` all at once, so that a loss of power leaves the old model or the new.
void write_model(const std::filesystem::path& file, const SavedModel& model);

/// Returns a model that `unpack` accepts, or throws std::runtime_error naming the file and its fault.
SavedModel read_model(const std::filesystem::path& file);

/// Throws unless `write_model` can write `file` without destroying anything but an earlier model.
void check_writable(const std::filesystem::path& file);

}  // namespace wrasse::topics
