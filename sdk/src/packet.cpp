#include <wrasse/hosting/packet.hpp>

#include <wrasse/cdr.hpp>
#include <wrasse/hosting/hash.hpp>
#include <wrasse/messages/header.hpp>

#include <wrasse/hosting/fields.hpp>

#include <cstring>
#include <map>
#include <mutex>

namespace wrasse::hosting {

using namespace wrasse::detail;

std::uint64_t fingerprint(const wrasse_type& type) {
    Hash hash;
    hash.add(type.name).add(type.size);
    for (const wrasse_field& field : fields(type)) {
        hash.add(field.name).add(field.kind).add(field.count).add(field.offset);
        if (field.kind == WRASSE_STRUCT) hash.add(fingerprint(*field.type));
    }
    return hash.value();
}

const Layout& Layout::of(const wrasse_type& type) {
    static std::mutex mutex;
    static auto& known = *new std::map<std::uint64_t, Layout>;  // Outlives packets that static objects hold.
    const std::uint64_t key = fingerprint(type);
    const std::scoped_lock lock{mutex};
    const auto found = known.find(key);
    return (found != known.end() ? found : known.emplace(key, Layout{type}).first)->second;
}

Layout::Layout(const wrasse_type& type) : size_{type.size} {
    add_fields(type, 0);
    if (type.field_count == 0) return;
    const wrasse_field& first = type.fields[0];
    has_header_ = first.kind == WRASSE_STRUCT && first.count == WRASSE_SINGLE && first.offset == 0 &&
                  fingerprint(*first.type) == fingerprint(type_of<Header>());
}

Layout::Layout(const wrasse_field& element) : size_{element_size(element)} { add_element(element, 0); }

void Layout::add_element(const wrasse_field& field, std::size_t offset) {
    if (field.kind == WRASSE_STRING) arrays_.push_back({offset, 1, nullptr});
    if (field.kind == WRASSE_STRUCT) add_fields(*field.type, offset);
}

void Layout::add_fields(const wrasse_type& type, std::size_t offset) {
    for (const wrasse_field& field : fields(type)) {
        if (field.count == WRASSE_SEQUENCE) {
            const Layout element{field};
            arrays_.push_back({offset + field.offset, element.size_,
                               element.arrays_.empty() ? nullptr : std::make_shared<Layout>(element)});
        } else {
            for (std::size_t index = 0; index < fixed_count(field); ++index) {
                add_element(field, offset + field.offset + index * element_size(field));
            }
        }
    }
}

std::size_t Layout::weight(const std::byte* message) const {
    std::size_t total = size_;
    for (const ArrayField& field : arrays_) {
        const wrasse_array& array = array_at(message + field.offset);
        if (!field.element) total += array.size * field.element_size;
        for (std::size_t index = 0; field.element && index < array.size; ++index) {
            total += field.element->weight(static_cast<const std::byte*>(array.data) + index * field.element_size);
        }
    }
    return total;
}

void Layout::retain(const std::byte* message) const {
    for (const ArrayField& field : arrays_) {
        if (wrasse_buffer* owner = array_at(message + field.offset).owner) wrasse_retain(owner);
    }
}

void Layout::release(const std::byte* message) const {
    for (const ArrayField& field : arrays_) {
        const wrasse_array& array = array_at(message + field.offset);
        if (array.owner == nullptr || wrasse_release(array.owner) == 0) continue;
        for (std::size_t index = 0; field.element && index < array.size; ++index) {
            field.element->release(static_cast<const std::byte*>(array.data) + index * field.element->size_);
        }
        array.owner->destroy(array.owner);
    }
}

void Layout::stamp(std::byte* message, Time time) const {
    if (!has_header_) return;
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    new (message) Stamp{static_cast<std::int32_t>(whole.count()), static_cast<std::uint32_t>((time - whole).count())};
}

Packet::Packet(const Layout& layout, const void* message, Time time)
    : body_{new(::operator new(sizeof(Body) + layout.size())) Body{1, time, &layout}} {
    std::memcpy(bytes(), message, layout.size());
    layout.retain(bytes());
    layout.stamp(bytes(), time);
}

void Packet::release() noexcept {
    // A sole holder, the usual case, needs no atomic write.
    if (body_->holders.load(std::memory_order_acquire) > 1 &&
        body_->holders.fetch_sub(1, std::memory_order_acq_rel) > 1) {
        return;
    }
    body_->layout->release(bytes());
    ::operator delete(body_);
}

Packet decode(const wrasse_type& type, std::span<const std::byte> bytes, Time time) {
    const Layout& layout = Layout::of(type);
    std::vector<std::byte> message(type.size);
    const auto release = [&](const std::byte* filled) { layout.release(filled); };
    const std::unique_ptr<const std::byte, decltype(release)> arrays{message.data(), release};
    cdr::decode(type, bytes, message.data());
    return {layout, message.data(), time};
}

}  // namespace wrasse::hosting
