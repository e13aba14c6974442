#include "common/footage.hpp"

#include "common/tool.hpp"

#include <wrasse/mcap/bag_address.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

namespace wrasse::common {

std::unique_ptr<Harness> open_footage(const std::string& footage, std::int64_t first, std::int64_t stride) {
    if (dlopen("video.so", RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        throw std::runtime_error{fmt::format("cannot load the plugin that reads footage: {}", dlerror())};
    }
    auto source = std::make_unique<Harness>("video.source");
    // The node writes nothing, and a tool that is killed would leave this behind.
    std::filesystem::remove(source->folder());
    source->set("uri", footage).set("first", first).set("stride", stride);
    if (source->pace() == WRASSE_LIVE) throw WrongCall{footage + " is live and has no end: record it first"};
    source->start();
    return source;
}

std::string absence_of(const std::string& footage) {
    std::error_code absent;
    return std::filesystem::exists(mcap::BagAddress(footage).path, absent) ? "" : "Path does not exist: " + footage;
}

bool is_stored_footage(const std::filesystem::path& footage) {
    std::error_code absent;
    if (std::filesystem::is_regular_file(footage, absent)) return true;
    const mcap::BagAddress bag(footage);
    return std::filesystem::exists(bag.path, absent) && !bag.files().empty();
}

}  // namespace wrasse::common
