#include "token.hpp"

#include "common/tool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <system_error>

namespace wrasse::monitor {

std::string new_token() {
    std::array<unsigned char, 16> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) throw std::system_error{errno, std::generic_category(), "token"};
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string token_in(const std::filesystem::path& file) {
    const auto fault = [&](std::string_view cause) {
        return common::WrongCall{fmt::format("--token-file {}: {}", file.string(), cause)};
    };
    if (const int made = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR); made >= 0) {
        const bool is_written = dprintf(made, "%s\n", new_token().c_str()) > 0 && fsync(made) == 0;
        if (close(made) != 0 || !is_written) throw fault(std::strerror(errno));
    } else if (errno != EEXIST) {
        throw fault(std::strerror(errno));
    }

    struct stat status{};
    if (stat(file.c_str(), &status) != 0) throw fault(std::strerror(errno));
    if (status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        throw fault("other users can get at it; it must be yours, with `chmod 600`");
    }
    std::string token;
    std::ifstream{file} >> token;
    const auto is_plain = [](unsigned char each) { return std::isalnum(each) != 0 || each == '-' || each == '_'; };
    if (token.size() < 16 || token.size() > 256 || !std::ranges::all_of(token, is_plain)) {
        throw fault("expected 16 to 256 letters, digits, '-' or '_'; remove the file to get a new token");
    }
    return token;
}

}  // namespace wrasse::monitor
