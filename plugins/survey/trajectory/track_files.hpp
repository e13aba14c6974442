#pragma once

#include <wrasse/messages/survey.hpp>

#include <filesystem>
#include <string>

namespace wrasse::survey {

/// A line of the TUM RGB-D benchmark's format: time, position, then the quaternion with w last.
std::string tum_line(double time, const Pose& pose);

/// Writes NAME.tum with the tracked poses, NAME.csv with all, and NAME.jpg if there is a mosaic.
void write_track_files(const Trajectory& trajectory, const std::filesystem::path& folder, const std::string& name);

}  // namespace wrasse::survey
