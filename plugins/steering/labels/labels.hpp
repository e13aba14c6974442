/// The labels file, a plain CSV that `wrasse label` writes and `wrasse train` reads:
///
///     file,frame,yaw,pitch,version
///     images/0001.jpg,,-1,0,1
///     dive.mp4,250,3,1,1
///     dive.mp4,275,,,1
///
/// `file` is an image, or a video, recording or bag (dive.bag#/topic) with a `frame` counted from 0, and is relative to
/// the CSV. A later row for a frame replaces an earlier one, and a row without classes leaves its frame unlabelled.
/// Other columns are ignored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace wrasse::steering {

struct FrameId {
    std::filesystem::path file;
    std::optional<std::uint32_t> frame{};  ///< None for an image.

    auto operator<=>(const FrameId&) const = default;
};

/// Classes from -3 to 3.
struct Turn {
    int yaw = 0;    ///< Positive is left.
    int pitch = 0;  ///< Positive is nose up.

    bool operator==(const Turn&) const = default;
};

struct Label {
    FrameId id;                  ///< Its file is as canonical_frame() gives it.
    std::optional<Turn> turn{};  ///< None for a frame that was skipped, or whose label was taken back.
    int line = 0;                ///< Of the row that counts, from 1.
};

/// Its text names the file, and the line where there is one.
struct BadLabels : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The one spelling of a frame: an absolute path whose folders are no symbolic links.
FrameId canonical_frame(const FrameId& id);

/// The last word on each frame, in the order in which the frames first appear. Opens no footage.
std::vector<Label> read_labels(const std::filesystem::path& csv);

/// Adds a row, which is on the disk when this returns. Creates the file, or else keeps to its delimiter and columns.
/// `id.file` is absolute or relative to the current folder.
void append_label(const std::filesystem::path& csv, const FrameId& id, const std::optional<Turn>& turn);

}  // namespace wrasse::steering
