#pragma once

#include "light.hpp"
#include "mount.hpp"

namespace wrasse::sim {

/// Ray-traces the reef. A picture depends only on the seed, the settings, the pose and the time.
class Camera {
public:
    struct Settings {
        Mount mount = Mount::down;
        ivec2 size{160, 120};
        int samples = 1;  ///< Along each side of a pixel
        float turbidity = 1;
        float particles = 6;  ///< In a cubic metre
    };

    /// Each is row by row from the top. An empty one is not rendered.
    struct Film {
        std::span<std::uint8_t> bgr{};
        std::span<float> depth{};  ///< Metres along the camera's axis; infinite where nothing solid is in sight
        std::span<std::uint8_t> classes{};
    };

    Camera(std::uint64_t seed, const Settings& settings);

    void render(const Placing& body, double time, const Film& film);

private:
    struct Shot;

    void trace_band(const Shot& shot, int top);
    void add_particles(const Shot& shot);
    void develop(const Shot& shot, int row) const;

    std::uint64_t seed_;
    Settings settings_;
    std::shared_ptr<Reef> reef_;
    std::vector<vec3> radiance_;
    std::vector<float> depth_;
};

}  // namespace wrasse::sim
