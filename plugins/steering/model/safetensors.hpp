/// The safetensors format: a JSON header, then the tensors' bytes. Reading one runs no code from it.
#pragma once

#include "model/architecture.hpp"

#include <filesystem>

namespace wrasse::steering {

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

/// fp16 halves a file. A tensor with a value beyond its range, and any of one dimension, is still stored as fp32.
enum class Storage : std::uint8_t { fp32, fp16 };

/// Reads the tensors of types F32, F16 and BF16, and passes over the others (batch norm's counters are integers).
/// Throws, naming the file and the fault, if it is of another format, damaged or cut off.
Safetensors read_safetensors(const std::filesystem::path& path);

/// Replaces `path` in one step, so that a kill or a power cut leaves the old file or the new one.
void write_safetensors(const std::filesystem::path& path, const Safetensors& contents, Storage storage = Storage::fp32);

}  // namespace wrasse::steering
