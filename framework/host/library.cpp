#include "host/library.hpp"

#include "host/builds.hpp"
#include "host/declarations.hpp"

#define BOOST_DLL_USE_STD_FS
#include <sys/mman.h>
#include <boost/dll/shared_library.hpp>

#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

/// Asked for a file that it has loaded, the loader answers with that build even if the file now holds another.
fs::path loadable(const fs::path& file, const std::string& sha256) {
    static std::mutex mutex;
    static std::map<fs::path, std::string> loaded_in_place;
    const std::scoped_lock lock{mutex};
    void* const loaded = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (loaded != nullptr) dlclose(loaded);
    if (loaded == nullptr || !loaded_in_place.contains(file)) loaded_in_place[file] = sha256;
    return loaded_in_place[file] == sha256 ? file : keep_build(file, sha256);
}

struct Mapping {
    char* first;
    std::size_t size;
    int protection;
};

std::vector<Mapping> readable_mappings(const fs::path& file) {
    std::vector<Mapping> mappings;
    std::ifstream maps{"/proc/self/maps"};
    for (std::string line; std::getline(maps, line);) {
        if (!line.ends_with(' ' + file.string())) continue;
        void* first = nullptr;
        void* last = nullptr;
        char dash = 0;
        std::string rights;
        std::istringstream{line} >> first >> dash >> last >> rights;
        if (!rights.starts_with('r')) continue;
        mappings.push_back({static_cast<char*>(first),
                            static_cast<std::size_t>(static_cast<char*>(last) - static_cast<char*>(first)),
                            PROT_READ | (rights[1] == 'w' ? PROT_WRITE : 0) | (rights[2] == 'x' ? PROT_EXEC : 0)});
    }
    return mappings;
}

}  // namespace

Library::Library(fs::path file)
    : file_{std::move(file)}, sha256_{sha256_of(file_)}, handle_{std::make_unique<boost::dll::shared_library>()} {
    // Binding every symbol now turns a missing one into an error here rather than a crash under water.
    std::error_code error;
    handle_->load(loadable(file_, sha256_), boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local, error);
    if (error) {
        const char* cause = dlerror();
        throw std::runtime_error{cause != nullptr ? cause : error.message()};
    }
}

Library::~Library() = default;

const wrasse_node_type& Library::describe(const std::string& type) const {
    const wrasse_node_type* declared = handle_->get<const wrasse_node_type*()>(WRASSE_NODE_SYMBOL_PREFIX + type)();
    if (declared == nullptr) {
        throw std::runtime_error{"its constructor failed; a node opens files and uses the host only from start() on"};
    }
    check_declarations(*declared);
    return *declared;
}

void Library::detach() const {
    // Not memcpy(), which a sanitizer would stop at the gaps between the plugin's variables.
    std::ifstream memory{"/proc/self/mem", std::ios::binary};
    for (const auto& [first, size, protection] : readable_mappings(file_)) {
        auto* copy =
            static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        if (copy == MAP_FAILED) return;
        memory.seekg(reinterpret_cast<std::streamoff>(first)).read(copy, static_cast<std::streamsize>(size));
        __builtin___clear_cache(copy, copy + size);
        if (!memory || mprotect(copy, size, protection) != 0 ||
            mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, first) == MAP_FAILED) {
            munmap(copy, size);
        }
    }
}

}  // namespace wrasse
