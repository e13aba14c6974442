/// The safetensors format: a JSON header, then the tensors' bytes. Reading one runs no code from it.
#pragma once

#include "common/resnet/layers.hpp"

#include <filesystem>
#include <sstream>

namespace wrasse::resnet {

struct Tensor {
    Shape shape{};
    std::vector<float> values{};  ///< The last index varies fastest

    bool operator==(const Tensor&) const = default;
};

using Tensors = std::map<std::string, Tensor>;
using Metadata = std::map<std::string, std::string>;

struct Safetensors {
    Tensors tensors{};
    Metadata metadata{};
};

/// Removes an entry and returns it. This and the next three throw a fault of "it", for the caller to name the file.
std::string take(Metadata& metadata, const std::string& key);

template <class... Numbers>
void take_numbers(Metadata& metadata, const std::string& key, Numbers&... numbers) {
    std::istringstream text{take(metadata, key)};
    if (!(text >> ... >> numbers) || !text.eof()) {
        throw std::runtime_error{"its metadata has '" + text.str() + "' for '" + key + "'"};
    }
}

/// Removes "format" and "format_version", and throws unless they are these. `wanted` ends "it is ... but not".
void take_format(Metadata& metadata, std::string_view format, std::string_view version, std::string_view wanted);

/// Throws unless each of `shapes` is there with that shape and finite values, and no variance is negative.
void require_tensors(const Tensors& tensors, const std::map<std::string, Shape>& shapes);

/// fp16 halves a file. A tensor with a value beyond its range, and any of one dimension, is still stored as fp32.
enum class Storage : std::uint8_t { fp32, fp16 };

/// Reads the tensors of types F32, F16 and BF16, and passes over the others (batch norm's counters are integers).
/// Throws, naming the file and the fault, if it is of another format, damaged or cut off.
Safetensors read_safetensors(const std::filesystem::path& path);

/// Likewise, from a stream of `size` bytes. Its errors name no file.
Safetensors parse_safetensors(std::istream& file, std::uint64_t size);

/// Calls `interpret` with a file's contents, and names the file in any error.
auto load_safetensors(const std::filesystem::path& path, const auto& interpret) {
    Safetensors file = read_safetensors(path);
    try {
        return interpret(std::move(file));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{"cannot use '" + path.string() + "': " + error.what()};
    }
}

/// Replaces `path` in one step, so that a kill or a power cut leaves the old file or the new one.
void write_safetensors(const std::filesystem::path& path, const Safetensors& contents, Storage storage = Storage::fp32);

}  // namespace wrasse::resnet
