#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <wrasse/mcap/file.hpp>

namespace wrasse::mcap {

File::File(std::filesystem::path path, int descriptor, std::string_view action)
    : path_(std::move(path)), descriptor_(descriptor) {
    if (descriptor < 0) fail(action);
}

File::~File() { ::close(descriptor_); }

File File::open(const std::filesystem::path& path) {
    return {path, ::open(path.c_str(), O_RDONLY | O_CLOEXEC), "open"};
}

File File::create(const std::filesystem::path& path) {
    return {path, ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), "create"};
}

File File::scratch_beside(const std::filesystem::path& path) {
    // O_TMPFILE would do, but not on the FAT of a memory card.
    std::string name = path.parent_path() / ".index-XXXXXX";
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor >= 0) ::unlink(name.c_str());
    return {path, descriptor, "create"};
}

std::uint64_t File::size() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) fail("read");
    return status.st_size;
}

std::span<std::byte> File::read(std::uint64_t offset, std::span<std::byte> room) const {
    std::size_t filled = 0;
    while (filled < room.size()) {
        const auto count =
            TEMP_FAILURE_RETRY(::pread(descriptor_, room.data() + filled, room.size() - filled, offset + filled));
        if (count < 0) fail("read");
        if (count == 0) break;
        filled += count;
    }
    return room.first(filled);
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const auto count = TEMP_FAILURE_RETRY(::pwrite(descriptor_, bytes.data(), bytes.size(), offset));
        if (count < 0) fail("write");
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void File::resize(std::uint64_t size) {
    if (TEMP_FAILURE_RETRY(::ftruncate(descriptor_, size)) != 0) fail("write");
}

void File::sync() const {
    if (TEMP_FAILURE_RETRY(::fdatasync(descriptor_)) != 0) fail("write");
}

void File::fail(std::string_view action) const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot " + std::string(action) + " " + path_.string());
}

Bytes Window::at(std::uint64_t offset, std::uint64_t count) {
    constexpr std::uint64_t read_ahead = 8192;
    if (!holds(offset, count)) throw Damage("the file ends within a record");
    if (count > max_record_bytes) throw Damage("a record is over 1 GiB");
    if (offset < start_ || offset + count > start_ + held_.size()) {
        held_ = {};
        buffer_.resize(std::max<std::size_t>(buffer_.size(), count + read_ahead));
        held_ = file_.read(offset, std::span(buffer_).first(count + read_ahead));
        start_ = offset;
    }
    return Fields(held_.subspan(offset - start_)).take(count);
}

}  // namespace wrasse::mcap
