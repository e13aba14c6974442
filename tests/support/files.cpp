#include "support/files.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace wrasse::testing {

std::filesystem::path source_folder() { return WRASSE_SOURCE_DIR; }
std::filesystem::path build_folder() { return WRASSE_BINARY_DIR; }

std::filesystem::path data_folder() {
    const char* chosen = std::getenv("WRASSE_TEST_DATA");
    return (source_folder() / (chosen != nullptr ? chosen : "../shared/data")).lexically_normal();
}

std::string read_file(const std::filesystem::path& file) {
    const std::ifstream stream{file, std::ios::binary};
    if (!stream) throw std::runtime_error{"cannot read " + file.string()};
    return (std::ostringstream{} << stream.rdbuf()).str();
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    std::filesystem::create_directories(file.parent_path());
    if (!(std::ofstream{file, std::ios::binary} << bytes)) throw std::runtime_error{"cannot write " + file.string()};
}

TemporaryFolder::TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "wrasse-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error{"cannot make the folder " + pattern};
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace wrasse::testing
