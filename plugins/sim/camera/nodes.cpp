#include "cadence.hpp"
#include "camera.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <cstring>
#include <optional>

namespace wrasse::sim {

struct CameraNode : Node {
    static constexpr Camera::Settings defaults{};

    Input<Odometry> truth{this, "truth", "The vehicle's true pose"};
    Output<Image> image{this, "image", "What the camera sees: bgr8"};
    Output<Frame> frame{this, "frame", "The number of each image"};
    Output<Image> depth{this, "depth", "True metres along the axis, infinite over open water: 32FC1"};
    Output<Image> classes{this, "classes", "The true class of each pixel: mono8"};

    Param<Mount> mount{this, "mount", defaults.mount, one_of({"down", "left", "right", "oblique"}),
                       "Under the tail; one of the level stereo pair; or at the nose, 30 degrees down"};
    Param<int> width{this, "width", defaults.size.x, between(16, 4096), "Pixels. The height is three quarters of this"};
    Param<double> rate{this, "rate_hz", 5.0, between(0.001, 50), "Frames a second"};
    Param<int> samples{this, "samples", defaults.samples, between(1, 8), "Rays along each side of a pixel"};
    Param<double> turbidity{this, "turbidity", defaults.turbidity, between(0, 20), "1 is a clear reef, and 4 is murky"};
    Param<double> particles{this, "particles", defaults.particles, between(0, 1000), "Specks in a cubic metre"};

    std::optional<Camera> camera;
    Cadence cadence;
    std::uint64_t frames = 0;

    void check() const override {
        if (*width % 4 != 0) throw std::invalid_argument{"'width' must be a multiple of 4, so that pixels are square"};
    }

    void start() override {
        camera.emplace(run_seed(), Camera::Settings{*mount, size(), *samples, static_cast<float>(*turbidity),
                                                    static_cast<float>(*particles)});
    }

    void process() override {
        if (!cadence.due(observed(), *rate)) return;
        frame.send({.index = frames++, .source = "simulator"});
        Buffer<std::uint8_t> colours = pixels_for(image, 3);
        Buffer<std::uint8_t> metres = pixels_for(depth, sizeof(float));
        Buffer<std::uint8_t> labels = pixels_for(classes, 1);
        camera->render(Placing::of(truth->pose.pose), to_seconds(observed()),
                       {colours, {reinterpret_cast<float*>(metres.data()), metres.size() / sizeof(float)}, labels});
        send(image, "bgr8", std::move(colours));
        send(depth, "32FC1", std::move(metres));
        send(classes, "mono8", std::move(labels));
    }

private:
    glm::uvec2 size() const { return {*width, *width / 4 * 3}; }

    Buffer<std::uint8_t> pixels_for(const Output<Image>& output, std::size_t bytes_each) const {
        return allocate<std::uint8_t>(output.connected() ? bytes_each * size().x * size().y : 0);
    }

    void send(const Output<Image>& output, const char* encoding, Buffer<std::uint8_t> pixels) const {
        if (!output.connected()) return;
        const auto step = static_cast<std::uint32_t>(pixels.size() / size().y);
        output.send(
            {.height = size().y, .width = size().x, .encoding = encoding, .step = step, .data = std::move(pixels)});
    }
};
WRASSE_NODE(CameraNode, "sim.camera", "Ray-traces the reef of the run's seed from the simulated vehicle");

struct Altimeter : Node {
    static constexpr float beam = 0.5F;  // Radians across.
    static constexpr float noise = 0.01F;

    Input<Odometry> truth{this, "truth", "The vehicle's true pose"};
    Output<Range> altitude{this, "altitude", "From the body's middle to the nearest thing in a beam below it"};
    Param<double> rate{this, "rate_hz", 10.0, between(0.001, 50), "Pings a second"};

    std::shared_ptr<Reef> reef;
    Cadence cadence;

    void start() override { reef = Reef::shared(run_seed()); }

    void process() override {
        if (!cadence.due(observed(), *rate)) return;
        const Placing body = Placing::of(truth->pose.pose);
        const auto around = reef->around(body.position);
        std::array<Ray, 32> rays{};
        std::array<Hit, 32> hits{};
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const vec2 off_axis = std::tan(beam / 2) * std::sqrt(i / (rays.size() - 1.0F)) * bearing(2.4F * i);
            rays[i] = {around->local(body.position), body.axes * glm::normalize(vec3{off_axis, -1}), sight};
        }
        around->bvh().intersect(rays, hits);
        const float nearest = std::ranges::min(hits, {}, &Hit::distance).distance;
        const float error = Dice{seed() + observed().count()}.between(-noise, noise);
        altitude.send({.field_of_view = beam,
                       .max_range = sight,
                       .range = nearest < sight ? std::clamp(nearest + error, 0.0F, sight) : INFINITY,
                       .variance = noise * noise / 3});
    }
};
WRASSE_NODE(Altimeter, "sim.altimeter", "An echo sounder under the simulated vehicle");

}  // namespace wrasse::sim
