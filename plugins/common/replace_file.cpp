#include "common/replace_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace wrasse::common {

void replace_file(const std::filesystem::path& file, std::string_view bytes, std::string_view verb) {
    const std::string draft = file.string() + ".part";
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> out{std::fopen(draft.c_str(), "wb"), std::fclose};
    if (out && std::fwrite(bytes.data(), 1, bytes.size(), out.get()) == bytes.size() && std::fflush(out.get()) == 0 &&
        fsync(fileno(out.get())) == 0 && std::rename(draft.c_str(), file.c_str()) == 0) {
        return;
    }
    const int cause = errno;
    std::remove(draft.c_str());
    throw std::system_error{cause, std::generic_category(), fmt::format("cannot {} {}", verb, file.string())};
}

}  // namespace wrasse::common
