#include <wrasse/specimens.hpp>

#include <wrasse/cdr.hpp>

#include <wrasse/hosting/fields.hpp>
#include "standard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace wrasse::specimens {
namespace {

using namespace wrasse::detail;
using hosting::Packet;

enum class Whole { kept, zero, largest, smallest };

/// How a specimen departs from an ordinary message.
struct Distortion {
    std::string description{};
    std::optional<double> real{};
    Whole whole = Whole::kept;
    std::optional<std::size_t> length{};  ///< Of each array that is not inside another
    const wrasse_field* only = nullptr;   ///< The one array that `length` is for, if not all
    std::optional<std::string_view> text{};
};

struct Mapping : wrasse_buffer {
    void* start;
    std::size_t size;
};

/// An array that `fill` writes, and nobody after it.
template <class Fill>
wrasse_array guarded_array(std::size_t count, std::size_t element_bytes, const Fill& fill) {
    if (count == 0) return {};
    const std::size_t page = sysconf(_SC_PAGESIZE);
    const std::size_t bytes = (count * element_bytes + 15) / 16 * 16;  // As aligned as any Array
    const std::size_t readable = (bytes + page - 1) / page * page;
    auto* start =
        static_cast<std::byte*>(mmap(nullptr, readable + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (start == MAP_FAILED || mprotect(start, readable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc{};
    fill(start + readable - bytes);
    mprotect(start, readable, PROT_READ);
    const auto unmap = [](void* owner) {
        const std::unique_ptr<Mapping> mapping{static_cast<Mapping*>(owner)};
        munmap(mapping->start, mapping->size);
    };
    return {start + readable - bytes, count, new Mapping{{1, unmap}, start, readable + page}};
}

/// Copies a model, or makes one up where there is none, and distorts it on the way.
class Forger {
public:
    Forger(const Distortion& distortion, int index, Time time) : distortion_{distortion}, index_{index}, time_{time} {}

    Packet forge(const wrasse_type& type, const void* model = nullptr) {
        std::vector<std::byte> message(type.size);
        fill_struct(type, message.data(), static_cast<const std::byte*>(model));
        Packet packet{hosting::Layout::of(type), message.data(), time_};
        packet.layout().release(message.data());
        return packet;
    }

private:
    void fill_struct(const wrasse_type& type, std::byte* place, const std::byte* model) {
        const Packet example = model == nullptr ? standard_example(type, index_, time_) : Packet{};
        if (example) model = static_cast<const std::byte*>(example.data());
        for (const wrasse_field& field : fields(type)) {
            const std::byte* part = model == nullptr ? nullptr : model + field.offset;
            if (field.count == WRASSE_SEQUENCE) {
                fill_sequence(field, place + field.offset, part);
            } else {
                fill_elements(field, place + field.offset, fixed_count(field), part, fixed_count(field));
            }
        }
    }

    void fill_sequence(const wrasse_field& field, std::byte* place, const std::byte* model) {
        const wrasse_array models = model == nullptr ? wrasse_array{nullptr, 4, nullptr} : array_at(model);
        const bool is_chosen = depth_ == 0 && (distortion_.only == nullptr || distortion_.only == &field);
        const std::size_t count = is_chosen ? distortion_.length.value_or(models.size) : models.size;
        ++depth_;
        new (place) wrasse_array{guarded_array(count, element_size(field), [&](std::byte* first) {
            fill_elements(field, first, count, static_cast<const std::byte*>(models.data), models.size);
        })};
        --depth_;
    }

    void fill_elements(const wrasse_field& field, std::byte* first, std::size_t count, const std::byte* models,
                       std::size_t model_count) {
        const std::size_t size = element_size(field);
        for (std::size_t at = 0; at < count; ++at) {
            fill_element(field, first + at * size, models == nullptr ? nullptr : models + at % model_count * size);
        }
    }

    void fill_element(const wrasse_field& field, std::byte* place, const std::byte* model) {
        switch (field.kind) {
            case WRASSE_STRUCT:
                return fill_struct(*field.type, place, model);
            case WRASSE_STRING:
                return fill_text(place, model);
            case WRASSE_FLOAT32:
                return fill_real<float>(place, model);
            case WRASSE_FLOAT64:
                return fill_real<double>(place, model);
            default:
                return fill_whole(field, place, model);
        }
    }

    void fill_text(std::byte* place, const std::byte* model) const {
        const std::string_view text =
            distortion_.text.value_or(model == nullptr ? "specimen" : reinterpret_cast<const Text*>(model)->view());
        new (place) wrasse_array{guarded_array(
            text.size(), 1, [&](std::byte* first) { std::ranges::copy(std::as_bytes(std::span{text}), first); })};
    }

    template <class Real>
    void fill_real(std::byte* place, const std::byte* model) {
        constexpr double largest = std::numeric_limits<Real>::max();
        const double usual =
            model == nullptr ? 0.5 + 0.25 * std::sin(0.7 * index_ + reals_++) : *reinterpret_cast<const Real*>(model);
        const double value = distortion_.real.value_or(usual);
        new (place) Real(std::isfinite(value) ? std::clamp(value, -largest, largest) : value);
    }

    /// The processor is little-endian, as the encoding is.
    void fill_whole(const wrasse_field& field, std::byte* place, const std::byte* model) const {
        const std::size_t size = element_size(field);
        const bool is_signed = field.kind % 2 == WRASSE_INT8 % 2;
        const std::uint64_t sign_bit = is_signed ? std::uint64_t{1} << (8 * size - 1) : 0;
        std::uint64_t value = field.kind == WRASSE_BOOL ? 0 : 1;
        if (model != nullptr) std::memcpy(&value, model, size);
        if (distortion_.whole == Whole::zero) value = 0;
        if (distortion_.whole == Whole::smallest) value = sign_bit;
        if (distortion_.whole == Whole::largest) value = field.kind == WRASSE_BOOL ? 1 : sign_bit - 1;
        std::memcpy(place, &value, size);
    }

    const Distortion& distortion_;
    int index_;
    Time time_;
    int depth_ = 0;
    int reals_ = 0;
};

void add_empty_arrays(const wrasse_type& type, const std::string& prefix, std::vector<Distortion>& distortions) {
    for (const wrasse_field& field : fields(type)) {
        if (field.count == WRASSE_SEQUENCE) {
            distortions.push_back({.description = "an empty '" + prefix + field.name + "' among ordinary fields",
                                   .length = 0,
                                   .only = &field});
        } else if (field.kind == WRASSE_STRUCT) {
            add_empty_arrays(*field.type, prefix + field.name + '.', distortions);
        }
    }
}

std::vector<Distortion> distortions_of(const wrasse_type& type) {
    using Real = std::numeric_limits<double>;
    std::vector<Distortion> distortions{
        {.description = "a message that is all zero and empty",
         .real = 0,
         .whole = Whole::zero,
         .length = 0,
         .text = ""},
        {.description = "NaN for every real number", .real = Real::quiet_NaN()},
        {.description = "infinity for every real number", .real = Real::infinity()},
        {.description = "minus infinity for every real number", .real = -Real::infinity()},
        {.description = "the largest real numbers", .real = Real::max()},
        {.description = "the most negative real numbers", .real = Real::lowest()},
        {.description = "0 for every real number", .real = 0},
        {.description = "-1 for every real number", .real = -1},
        {.description = "0 for every whole number", .whole = Whole::zero},
        {.description = "the largest whole numbers", .whole = Whole::largest},
        {.description = "the most negative whole numbers", .whole = Whole::smallest},
        {.description = "empty text", .text = ""},
        {.description = "text that is not UTF-8", .text = "\xff\xfe\"%s\n"}};
    add_empty_arrays(type, "", distortions);
    distortions.push_back({.description = "empty arrays among ordinary fields", .length = 0});
    distortions.push_back({.description = "arrays of one element", .length = 1});
    distortions.push_back({.description = "arrays of 1000 elements", .length = 1000});
    return distortions;
}

}  // namespace

Packet ordinary(const wrasse_type& type, int index, Time time) { return Forger{{}, index, time}.forge(type); }

std::vector<Extreme> extremes(const wrasse_type& type) {
    std::vector<Extreme> found;
    std::vector<std::vector<std::byte>> seen{cdr::encode(type, ordinary(type, 0, {}).data())};
    const auto add = [&](const Distortion& distortion, const Packet& model) {
        const auto make = [&type, distortion, model](Time time) {
            return Forger{distortion, 0, time}.forge(type, model ? model.data() : nullptr);
        };
        seen.push_back(cdr::encode(type, make({}).data()));
        if (std::ranges::count(seen, seen.back()) == 1) found.push_back({distortion.description, make});
    };
    for (const auto& [description, model] : standard_edges(type)) add({.description = description}, model);
    for (const Distortion& distortion : distortions_of(type)) add(distortion, {});
    return found;
}

bool holds_nan(const wrasse_type& type, const void* message) {
    for (const wrasse_field& field : fields(type)) {
        if (field.kind < WRASSE_FLOAT32 || field.kind == WRASSE_STRING) continue;
        const std::byte* place = static_cast<const std::byte*>(message) + field.offset;
        const wrasse_array elements =
            field.count == WRASSE_SEQUENCE ? array_at(place) : wrasse_array{place, fixed_count(field), nullptr};
        for (std::size_t at = 0; at < elements.size; ++at) {
            const void* element = static_cast<const std::byte*>(elements.data) + at * element_size(field);
            if (field.kind == WRASSE_FLOAT32 && std::isnan(*static_cast<const float*>(element))) return true;
            if (field.kind == WRASSE_FLOAT64 && std::isnan(*static_cast<const double*>(element))) return true;
            if (field.kind == WRASSE_STRUCT && holds_nan(*field.type, element)) return true;
        }
    }
    return false;
}

}  // namespace wrasse::specimens
