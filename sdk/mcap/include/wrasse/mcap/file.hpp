/// A file that is read and written by position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>
#include <wrasse/mcap/fields.hpp>

namespace wrasse::mcap {

/// Every failure is a std::system_error that names the file.
class File {
public:
    static File open(const std::filesystem::path& path);
    /// Fails if it exists.
    static File create(const std::filesystem::path& path);
    /// A file without a name, on the same disk as `path`.
    static File scratch_beside(const std::filesystem::path& path);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const;
    /// The part of `room` that was filled, which is all of it unless the file ends.
    std::span<std::byte> read(std::uint64_t offset, std::span<std::byte> room) const;
    void write(std::uint64_t offset, std::span<const std::byte> bytes);
    void resize(std::uint64_t size);
    void sync() const;

private:
    File(std::filesystem::path path, int descriptor, std::string_view action);
    [[noreturn]] void fail(std::string_view action) const;

    std::filesystem::path path_;
    int descriptor_;
};

/// Reads a file whose lengths may be false, through a buffer.
class Window {
public:
    explicit Window(const std::filesystem::path& path) : file_(File::open(path)), size_(file_.size()) {}

    const std::filesystem::path& path() const { return file_.path(); }
    /// Of the file when it was opened.
    std::uint64_t size() const { return size_; }
    bool holds(std::uint64_t offset, std::uint64_t count) const { return offset <= size_ && count <= size_ - offset; }
    /// Valid until the next call. Throws Damage if the file is too short, or `count` is over max_record_bytes.
    Bytes at(std::uint64_t offset, std::uint64_t count);

private:
    File file_;
    std::uint64_t size_;
    std::vector<std::byte> buffer_;
    std::uint64_t start_ = 0;
    Bytes held_;
};

}  // namespace wrasse::mcap
