#include "host/symbols.hpp"

#include <link.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>

/// This program's own ELF header, which the linker provides.
extern "C" const ElfW(Ehdr) __ehdr_start;

namespace wrasse {
namespace {

class ElfFile {
public:
    explicit ElfFile(const std::filesystem::path& file) : stream_{file, std::ios::binary | std::ios::ate} {
        if (!stream_) throw std::runtime_error{std::strerror(errno)};
        size_ = static_cast<std::uint64_t>(stream_.tellg());
    }

    std::uint64_t size() const { return size_; }

    template <class T>
    std::vector<T> read(std::uint64_t offset, std::uint64_t count) {
        if (offset > size_ || count > (size_ - offset) / sizeof(T)) throw std::runtime_error{"it is cut off"};
        std::vector<T> items(count);
        stream_.seekg(static_cast<std::streamoff>(offset));
        stream_.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(T)));
        return items;
    }

private:
    std::ifstream stream_;
    std::uint64_t size_ = 0;
};

}  // namespace

std::vector<std::string> exported_symbols(const std::filesystem::path& file) {
    using Header = ElfW(Ehdr);
    ElfFile elf{file};
    const Header header = elf.size() < sizeof(Header) ? Header{} : elf.read<Header>(0, 1).front();
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) throw std::runtime_error{"it is not a shared library"};
    if (header.e_machine != __ehdr_start.e_machine || header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS]) {
        throw std::runtime_error{"it was built for another kind of processor"};
    }

    std::vector<std::string> exported;
    const auto sections = elf.read<ElfW(Shdr)>(header.e_shoff, header.e_shnum);
    for (const auto& section : sections) {
        if (section.sh_type != SHT_DYNSYM || section.sh_link >= sections.size()) continue;
        auto names = elf.read<char>(sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
        names.push_back('\0');
        for (const auto& symbol : elf.read<ElfW(Sym)>(section.sh_offset, section.sh_size / sizeof(ElfW(Sym)))) {
            if (symbol.st_shndx != SHN_UNDEF && symbol.st_name < names.size()) {
                exported.emplace_back(&names[symbol.st_name]);
            }
        }
    }
    return exported;
}

}  // namespace wrasse
