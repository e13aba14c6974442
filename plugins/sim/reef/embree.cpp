#include "embree.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <oneapi/tbb/task_arena.h>
#include <glm/mat4x3.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace wrasse::sim {
namespace {

constexpr std::size_t lanes = 8;

#if RTC_VERSION_MAJOR >= 4
void intersect_packet(const int* valid, RTCScene scene, RTCRayHit8& packet) { rtcIntersect8(valid, scene, &packet); }
void occlude_packet(const int* valid, RTCScene scene, RTCRay8& packet) { rtcOccluded8(valid, scene, &packet); }
#else
void intersect_packet(const int* valid, RTCScene scene, RTCRayHit8& packet) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect8(valid, scene, &context, &packet);
}
void occlude_packet(const int* valid, RTCScene scene, RTCRay8& packet) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded8(valid, scene, &context, &packet);
}
#endif

void check(RTCDevice device) {
    if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE) {
        throw std::runtime_error{error == RTC_ERROR_OUT_OF_MEMORY
                                     ? "there is not enough memory to build the reef"
                                     : "Embree could not build the reef: error " + std::to_string(error)};
    }
}

RTCDevice device() {
    static const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> only{rtcNewDevice(nullptr),
                                                                                rtcReleaseDevice};
    if (!only) check(nullptr);
    return only.get();
}

void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

/// On one thread, so that ties between triangles always fall the same way, and a caller that holds a lock is not handed
/// another node's work meanwhile.
void commit(RTCScene scene) {
    tbb::task_arena{1}.execute([&] { rtcCommitScene(scene); });
    check(device());
}

template <class T>
void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T>& items) {
    void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size());
    check(device());
    std::ranges::copy(items, static_cast<T*>(buffer));
}

struct alignas(32) Lanes {
    int valid[lanes]{};
    RTCRayHit8 packet{};

    explicit Lanes(std::span<const Ray> rays) {
        RTCRay8& to = packet.ray;
        for (std::size_t i = 0; i < std::min(lanes, rays.size()); ++i) {
            const auto& [from, direction, reach] = rays[i];
            valid[i] = reach >= 0 ? -1 : 0;
            to.org_x[i] = from.x, to.org_y[i] = from.y, to.org_z[i] = from.z;
            to.dir_x[i] = direction.x, to.dir_y[i] = direction.y, to.dir_z[i] = direction.z;
            to.tfar[i] = reach;
            to.mask[i] = ~0U;
            packet.hit.geomID[i] = packet.hit.instID[0][i] = Hit::nothing;
        }
    }
};

}  // namespace

Bvh::Bvh(const Mesh& mesh) : scene_{rtcNewScene(device()), rtcReleaseScene} {
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
    fill(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    attach(scene_.get(), geometry);
    commit(scene_.get());
}

Bvh::Bvh(std::span<const Instance> instances) : scene_{rtcNewScene(device()), rtcReleaseScene} {
    for (const auto& [bvh, linear, shift] : instances) {
        const glm::mat4x3 transform{linear[0], linear[1], linear[2], shift};
        RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, bvh->scene_.get());
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &transform);
        attach(scene_.get(), geometry);
    }
    commit(scene_.get());
}

void Bvh::intersect(std::span<const Ray> rays, std::span<Hit> hits) const {
    for (std::size_t first = 0; first < rays.size(); first += lanes) {
        Lanes some{rays.subspan(first)};
        intersect_packet(some.valid, scene_.get(), some.packet);
        const auto& [ray, hit] = some.packet;
        for (std::size_t i = 0; i < std::min(lanes, rays.size() - first); ++i) {
            hits[first + i] = {ray.tfar[i], hit.instID[0][i], hit.primID[i], {hit.u[i], hit.v[i]}};
        }
    }
}

void Bvh::transmit(std::span<const Ray> rays, std::span<float> clear) const {
    for (std::size_t first = 0; first < rays.size(); first += lanes) {
        Lanes some{rays.subspan(first)};
        occlude_packet(some.valid, scene_.get(), some.packet.ray);
        for (std::size_t i = 0; i < std::min(lanes, rays.size() - first); ++i) {
            clear[first + i] = some.packet.ray.tfar[i] >= 0 ? 1 : 0;
        }
    }
}

bool Bvh::any_near(vec3 centre, float radius, const std::function<bool(unsigned)>& test) const {
    struct Search {
        const std::function<bool(unsigned)>& test;
        bool found = false;
    } search{test};
    const auto visit = [](RTCPointQueryFunctionArguments* near) {
        auto& [holds, found] = *static_cast<Search*>(near->userPtr);
        found = found || holds(near->primID);
        return false;
    };
    RTCPointQuery sphere{centre.x, centre.y, centre.z, 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_.get(), &sphere, &context, visit, &search);
    return search.found;
}

}  // namespace wrasse::sim
