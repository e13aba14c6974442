#include "host/builds.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <sha2.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') return cache;
    const passwd* user = getpwuid(geteuid());
    return fs::path{user != nullptr ? user->pw_dir : "/nonexistent"} / ".cache";
}

}  // namespace

std::string sha256_of(const fs::path& file) {
    std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
    SHA256File(file.c_str(), digest.data());
    return digest.data();
}

fs::path kept_build(const std::string& sha256) {
    static const fs::path folder = cache_folder() / "wrasse/builds";
    // A hash that comes from a recording must not lead out of the folder.
    return folder / (sha256.substr(0, sha256.find_first_not_of("0123456789abcdef")) + ".so");
}

fs::path keep_build(const fs::path& file, const std::string& sha256) {
    fs::path kept = kept_build(sha256);
    if (sha256_of(kept) == sha256) return kept;
    fs::create_directories(kept.parent_path());
    const fs::path draft = fmt::format("{}.{}", kept.string(), gettid());
    std::error_code error;
    if (!fs::copy_file(file, draft, fs::copy_options::overwrite_existing, error) || sha256_of(draft) != sha256) {
        const std::string cause = error ? error.message() : "it has changed since it was loaded";
        fs::remove(draft, error);
        throw std::runtime_error{
            fmt::format("cannot copy {} to {}: {}", file.string(), kept.parent_path().string(), cause)};
    }
    fs::rename(draft, kept);
    return kept;
}

}  // namespace wrasse
