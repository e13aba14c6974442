#include "vocabulary.hpp"

#include "common/replace_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>

namespace wrasse::features {
namespace {

static_assert(std::endian::native == std::endian::little, "the file's header is copied as it lies in memory");

/// The start of a vocabulary file. The words follow it.
struct Header {
    std::array<char, 8> magic = {'W', 'R', 'A', 'S', 'S', 'E', 'O', 'V'};
    std::uint32_t version = 1;
    std::uint32_t size = 0;
    std::uint64_t fingerprint = 0;
};

constexpr std::size_t file_size(std::size_t words) { return sizeof(Header) + words * sizeof(Descriptor); }

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace

Vocabulary::Vocabulary(std::vector<Descriptor> words) : words_(std::move(words)) {
    if (words_.empty() || words_.size() > max_size) {
        throw std::invalid_argument(fmt::format("a vocabulary has 1 to {} words, not {}", max_size, words_.size()));
    }
}

Vocabulary Vocabulary::builtin() {
    static constexpr char file[] =
#include "builtin_vocabulary.inc"
        ;
    return decode({file, sizeof file - 1});
}

Vocabulary Vocabulary::decode(std::string_view bytes) {
    const Header expected;
    if (!bytes.starts_with(std::string_view(expected.magic.data(), expected.magic.size()))) {
        throw std::invalid_argument(bytes.empty() ? "it is empty" : "it is some other kind of file");
    }
    if (bytes.size() < sizeof(Header)) throw std::invalid_argument("it is cut off within its header");
    Header header;
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.version != expected.version) {
        throw std::invalid_argument(fmt::format("it has format version {}, and this Wrasse reads version {}",
                                                header.version, expected.version));
    }
    if (header.size == 0 || header.size > max_size) throw std::invalid_argument("its header is damaged");
    if (bytes.size() < file_size(header.size)) {
        throw std::invalid_argument(
            fmt::format("it is cut off after {} of {} bytes", bytes.size(), file_size(header.size)));
    }
    if (bytes.size() > file_size(header.size)) throw std::invalid_argument("it goes on after its last word");

    std::vector<Descriptor> words(header.size);
    std::memcpy(words.data(), bytes.data() + sizeof header, bytes.size() - sizeof header);
    Vocabulary vocabulary(std::move(words));
    if (vocabulary.fingerprint() != header.fingerprint) throw std::invalid_argument("its words are damaged");
    return vocabulary;
}

Vocabulary Vocabulary::load(const std::filesystem::path& path) {
    std::string bytes(file_size(max_size) + 1, '\0');  // a video given by mistake is not read whole
    const File file(std::fopen(path.c_str(), "rb"));
    if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (!file || std::ferror(file.get())) {
        const std::error_code error{errno, std::generic_category()};
        throw std::system_error(error, fmt::format("cannot read the vocabulary {}", path.string()));
    }
    try {
        return decode(bytes);
    } catch (const std::invalid_argument& fault) {
        throw std::runtime_error(
            fmt::format("cannot use {} as a vocabulary: {}. Make one with `wrasse vocabulary FOOTAGE --out FILE`",
                        path.string(), fault.what()));
    }
}

void Vocabulary::save(const std::filesystem::path& path) const {
    const Header header{.size = static_cast<std::uint32_t>(size()), .fingerprint = fingerprint()};
    std::string bytes{reinterpret_cast<const char*>(&header), sizeof header};
    bytes.append(reinterpret_cast<const char*>(words_.data()), size() * sizeof(Descriptor));
    common::replace_file(path, bytes, "write the vocabulary");
}

std::uint64_t Vocabulary::fingerprint() const {
    std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
    for (const Descriptor& word : words_) {
        for (const std::uint8_t byte : word) hash = (hash ^ byte) * 0x100000001b3;
    }
    return hash;
}

}  // namespace wrasse::features
