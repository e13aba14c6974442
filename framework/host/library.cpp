#include "host/library.hpp"

#include "host/declarations.hpp"

#define BOOST_DLL_USE_STD_FS
#include <sha2.h>
#include <boost/dll/shared_library.hpp>

#include <array>
#include <stdexcept>

namespace wrasse {

Library::Library(std::filesystem::path file)
    : file_{std::move(file)}, handle_{std::make_unique<boost::dll::shared_library>()} {
    // Binding every symbol now turns a missing one into an error here rather than a crash under water.
    std::error_code error;
    handle_->load(file_, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local, error);
    if (error) {
        const char* cause = dlerror();
        throw std::runtime_error{cause != nullptr ? cause : error.message()};
    }
    std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
    SHA256File(file_.c_str(), digest.data());
    sha256_ = digest.data();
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

}  // namespace wrasse
