#include "trajectory/track_files.hpp"

#include "common/jpeg.hpp"
#include "common/replace_file.hpp"

#include <wrasse/messages/opencv.hpp>

#include <fmt/format.h>

namespace wrasse::survey {

std::string tum_line(double time, const Pose& pose) {
    const auto& [p, q] = pose;
    return fmt::format("{:.6f} {:.4f} {:.4f} {:.4f} {:.7f} {:.7f} {:.7f} {:.7f}\n", time, p.x, p.y, p.z, q.x, q.y, q.z,
                       q.w);
}

void write_track_files(const Trajectory& trajectory, const std::filesystem::path& folder, const std::string& name) {
    std::string tum = fmt::format("# {}\n", trajectory.scale.view());
    for (const Text& assumption : trajectory.assumptions) tum += fmt::format("# {}\n", assumption.view());
    tum += "# timestamp tx ty tz qx qy qz qw\n";
    std::string csv = "frame,time_s,tracked,unit,x,y,z,qx,qy,qz,qw,altitude\n";
    for (std::size_t frame = 0; frame < trajectory.fixes.size(); ++frame) {
        const auto& [time, pose, altitude, tracked] = trajectory.fixes[frame];
        const auto& [p, q] = pose;
        if (tracked) tum += tum_line(time, pose);
        csv +=
            fmt::format("{},{:.6f},{:d},{},{:.4f},{:.4f},{:.4f},{:.6f},{:.6f},{:.6f},{:.6f},{:.4f}\n", frame, time,
                        tracked, trajectory.in_metres ? "m" : "altitude", p.x, p.y, p.z, q.x, q.y, q.z, q.w, altitude);
    }
    common::replace_file(folder / (name + ".tum"), tum);
    common::replace_file(folder / (name + ".csv"), csv);
    if (trajectory.mosaic.image.width == 0) return;
    common::replace_file(folder / (name + ".jpg"), common::encode_jpeg(as_mat(trajectory.mosaic.image), 90));
}

}  // namespace wrasse::survey
