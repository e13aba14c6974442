#include "fuzzer.hpp"

#include "common/resnet/safetensors.hpp"

namespace wrasse::fuzz {

/// A header that comes first is given its length, and ends at a new line.
static void read_tensors(std::string_view bytes) {
    std::string file{bytes};
    if (bytes.starts_with('{')) {
        const std::uint64_t length = std::min(bytes.find('\n'), bytes.size());
        file.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
    }
    for (const auto& [name, tensor] : resnet::read_safetensors(as_file(file, "input.safetensors")).tensors) {
        std::uint64_t count = 1;
        for (const std::int64_t side : tensor.shape) count *= side;
        insist(count == tensor.values.size(), "a tensor fills its shape");
    }
}

Fuzzer safetensors_fuzzer() {
    return {read_tensors,
            {R"({"__metadata__":{"a":"b"},"f":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]},)"
             R"("h":{"dtype":"F16","shape":[2],"data_offsets":[8,12]},"b":{"dtype":"BF16","shape":[],)"
             R"("data_offsets":[12,14]},"i":{"dtype":"I8","shape":[2],"data_offsets":[14,16]}})"
             "\n0123456789abcdef"},
            "null true -1 0.5 1e300 4294967296 9223372036854775807 18446744073709551615 [0] [0,0] {}"};
}

}  // namespace wrasse::fuzz
