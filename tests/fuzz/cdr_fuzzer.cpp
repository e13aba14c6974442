/// Messages as recordings, isolated nodes and other hosts deliver them. The first byte chooses the type.
#include "fuzzer.hpp"

#include "record/format.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/hosting/packet.hpp>
#include <wrasse/messages/geometry.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/score.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/words.hpp>

namespace wrasse::fuzz {

template <class... Messages>
static Fuzzer fuzzer_of_messages() {
    const auto parse = [](std::string_view bytes) {
        if (bytes.empty()) return;
        const std::array types{&type_of<Messages>()...};
        const wrasse_type& type = *types[static_cast<std::uint8_t>(bytes[0]) % types.size()];
        const auto again = [&](std::span<const std::byte> encoded) {
            return cdr::encode(type, hosting::decode(type, encoded, {}).data());
        };
        const std::vector<std::byte> encoded = again(std::as_bytes(std::span{bytes.substr(1)}));
        insist(again(encoded) == encoded, "what was encoded decodes to the same");
    };
    std::vector<std::string> seeds;
    for (const std::vector<std::byte>& encoded : {cdr::encode(Messages{})...}) {
        seeds.emplace_back(1, static_cast<char>(seeds.size()))
            .append(reinterpret_cast<const char*>(encoded.data()), encoded.size());
    }
    return {parse, seeds};
}

Fuzzer cdr_fuzzer() { return fuzzer_of_messages<Health, Image, Odometry, Score, Summary, Words, record::Event>(); }

}  // namespace wrasse::fuzz
