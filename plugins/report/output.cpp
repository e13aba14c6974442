#include "output.hpp"

#include <cerrno>
#include <fstream>

namespace wrasse::report {

void flush(std::ostream& stream, const std::filesystem::path& file) {
    if (!stream.flush()) throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

void write_atomically(const std::filesystem::path& file, std::string_view bytes) {
    const std::filesystem::path part = file.string() + ".part";
    std::ofstream stream(part, std::ios::binary);
    flush(stream << bytes, file);
    std::filesystem::rename(part, file);
}

}  // namespace wrasse::report
