#include <wrasse/cdr.hpp>

#include <wrasse/hosting/fields.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace wrasse::cdr {
namespace {

using namespace wrasse::detail;

static_assert(std::endian::native == std::endian::little, "Numbers are copied as they lie in memory");

constexpr std::array little_endian_header{std::byte{0}, std::byte{1}, std::byte{0}, std::byte{0}};

/// A number is aligned to its own width, counting from the end of the header.
std::size_t aligned(std::size_t position, std::size_t width) {
    return position + ((little_endian_header.size() - position) & (width - 1));
}

/// Hands the encoding, piece by piece, to `append`.
template <class Append>
class Writer {
public:
    explicit Writer(Append append) : append_{append} {
        bytes(little_endian_header.data(), little_endian_header.size());
    }

    void message(const wrasse_type& type, const std::byte* from) {
        for (const wrasse_field& field : fields(type)) {
            if (field.count == WRASSE_SEQUENCE) {
                const wrasse_array& array = array_at(from + field.offset);
                length(array.size);
                elements(field, static_cast<const std::byte*>(array.data), array.size);
            } else {
                elements(field, from + field.offset, fixed_count(field));
            }
        }
    }

private:
    void elements(const wrasse_field& field, const std::byte* from, std::size_t count) {
        if (is_number(field)) return numbers(from, element_size(field), count);
        for (; count > 0; --count, from += element_size(field)) {
            if (field.kind == WRASSE_STRUCT) {
                message(*field.type, from);
            } else {
                const wrasse_array& text = array_at(from);
                length(text.size + 1);
                numbers(text.data, 1, text.size);
                bytes(zeros.data(), 1);
            }
        }
    }

    void length(std::uint64_t count) {
        if (count > UINT32_MAX) throw std::runtime_error{"an array is too long to encode"};
        numbers(&count, sizeof(std::uint32_t), 1);
    }

    void numbers(const void* from, std::size_t width, std::size_t count) {
        if (count == 0) return;
        if (const std::size_t padding = aligned(position_, width) - position_) bytes(zeros.data(), padding);
        bytes(from, width * count);
    }

    void bytes(const void* from, std::size_t count) {
        append_(std::span{static_cast<const std::byte*>(from), count});
        position_ += count;
    }

    static constexpr std::array<std::byte, 8> zeros{};

    Append append_;
    std::size_t position_ = 0;
};

template <class Append>
void write(const wrasse_type& type, const void* message, Append append) {
    Writer{append}.message(type, static_cast<const std::byte*>(message));
}

class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : bytes_{bytes} {
        if (bytes.size() < position_ || !std::ranges::equal(bytes.first(2), std::span{little_endian_header}.first(2))) {
            throw std::runtime_error{"the bytes are not a message in little-endian CDR"};
        }
    }

    void message(const wrasse_type& type, std::byte* to) {
        for (const wrasse_field& field : fields(type)) {
            if (field.count == WRASSE_SEQUENCE) {
                const std::size_t count = length();
                std::byte* array = make_array(to + field.offset, count, element_size(field));
                // Elements not yet read must hold empty arrays.
                if (!is_number(field)) std::fill_n(array, count * element_size(field), std::byte{0});
                elements(field, array, count);
            } else {
                elements(field, to + field.offset, fixed_count(field));
            }
        }
    }

private:
    void elements(const wrasse_field& field, std::byte* to, std::size_t count) {
        if (is_number(field)) {
            numbers(to, element_size(field), count);
            if (field.kind == WRASSE_BOOL &&
                std::any_of(to, to + count, [](std::byte b) { return b > std::byte{1}; })) {
                throw std::runtime_error{std::string{"the encoded field '"} + field.name +
                                         "' is neither true nor false"};
            }
            return;
        }
        for (; count > 0; --count, to += element_size(field)) {
            if (field.kind == WRASSE_STRUCT) {
                message(*field.type, to);
            } else if (const std::size_t with_nul = length(); with_nul > 0) {
                numbers(make_array(to, with_nul - 1, 1), 1, with_nul - 1);
                take(1, 1);
            }
        }
    }

    /// Every element takes a byte at least, so a false length cannot claim much more memory than the input has.
    std::size_t length() {
        std::uint32_t count = 0;
        numbers(&count, sizeof count, 1);
        if (count > bytes_.size() - position_) cut_off();
        return count;
    }

    void numbers(void* to, std::size_t width, std::size_t count) {
        if (count > 0) std::memcpy(to, take(width, count), width * count);
    }

    const std::byte* take(std::size_t width, std::size_t count) {
        const std::size_t first = aligned(position_, width);
        position_ = first + width * count;
        if (position_ > bytes_.size()) cut_off();
        return &bytes_[first];
    }

    /// Aligned as Node::allocate() aligns, since vector code may round differently at another alignment.
    static std::byte* make_array(std::byte* place, std::size_t count, std::size_t width) {
        if (count == 0) return nullptr;
        constexpr std::size_t alignment = 64;
        std::size_t space = count * width + alignment;
        void* block = std::malloc(sizeof(wrasse_buffer) + space);
        if (block == nullptr) throw std::bad_alloc{};
        auto* owner = new (block) wrasse_buffer{1, std::free};
        void* data = owner + 1;
        new (place) wrasse_array{std::align(alignment, count * width, data, space), count, owner};
        return static_cast<std::byte*>(data);
    }

    [[noreturn]] static void cut_off() { throw std::runtime_error{"the encoded message is cut off"}; }

    std::span<const std::byte> bytes_;
    std::size_t position_ = little_endian_header.size();
};

void collect(const wrasse_type& type, std::vector<const wrasse_type*>& types) {
    if (std::ranges::any_of(types,
                            [&](const wrasse_type* known) { return std::strcmp(known->name, type.name) == 0; })) {
        return;
    }
    types.push_back(&type);
    for (const wrasse_field& field : fields(type)) {
        if (field.kind == WRASSE_STRUCT) collect(*field.type, types);
    }
}

}  // namespace

std::vector<std::byte> encode(const wrasse_type& type, const void* message) {
    std::vector<std::byte> bytes;
    bytes.reserve(encoded_size(type, message));
    write(type, message,
          [&](std::span<const std::byte> piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
    return bytes;
}

std::size_t encoded_size(const wrasse_type& type, const void* message) {
    std::size_t size = 0;
    write(type, message, [&](std::span<const std::byte> piece) { size += piece.size(); });
    return size;
}

void encode_into(const wrasse_type& type, const void* message, std::span<std::byte> room) {
    write(type, message, [&](std::span<const std::byte> piece) {
        if (piece.size() > room.size()) throw std::runtime_error{"there is no room to encode the message"};
        std::memcpy(room.data(), piece.data(), piece.size());
        room = room.subspan(piece.size());
    });
}

void decode(const wrasse_type& type, std::span<const std::byte> bytes, void* message) {
    Reader{bytes}.message(type, static_cast<std::byte*>(message));
}

std::string spelling(const wrasse_field& field) {
    constexpr std::array names{"bool",   "int8",  "uint8",  "int16",   "uint16",  "int32",
                               "uint32", "int64", "uint64", "float32", "float64", "string"};
    std::string element = field.kind == WRASSE_STRUCT ? field.type->name : names.at(field.kind);
    if (field.count == WRASSE_SINGLE) return element;
    return element + '[' + (field.count == WRASSE_SEQUENCE ? "" : std::to_string(field.count)) + ']';
}

std::string schema(const wrasse_type& type) {
    std::vector<const wrasse_type*> types;
    collect(type, types);
    std::string text;
    for (const wrasse_type* part : types) {
        if (part != &type) text += std::string(80, '=') + "\nMSG: " + part->name + '\n';
        for (const wrasse_field& field : fields(*part)) text += spelling(field) + ' ' + field.name + '\n';
    }
    return text;
}

}  // namespace wrasse::cdr
