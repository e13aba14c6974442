#include "common/resnet/safetensors.hpp"

#include "common/replace_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include <algorithm>
#include <bit>
#include <fstream>
#include <system_error>

namespace wrasse::resnet {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::uint64_t longest_header = 16 << 20;
constexpr float largest_fp16 = 65504;

template <class T>
std::vector<T> read_values(std::istream& file, std::uint64_t count) {
    std::vector<T> values(count);
    if (!file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(count * sizeof(T)))) {
        throw std::runtime_error{"reading it failed"};
    }
    return values;
}

std::vector<float> read_floats(std::istream& file, const std::string& type, std::uint64_t count) {
    if (type == "F32") return read_values<float>(file, count);
    std::vector<std::uint16_t> halves = read_values<std::uint16_t>(file, count);
    std::vector<float> values(count);
    if (type == "F16") {
        cv::Mat(static_cast<int>(count), 1, CV_16F, halves.data()).convertTo(values, CV_32F);
    } else {
        std::ranges::transform(halves, values.begin(),
                               [](std::uint32_t bits) { return std::bit_cast<float>(bits << 16); });
    }
    return values;
}

/// The library would round any other number silently, or overflow.
nlohmann::json whole_numbers(const nlohmann::json& list) {
    if (std::ranges::all_of(list, &nlohmann::json::is_number_unsigned)) return list;
    throw std::runtime_error{"it is damaged: a size or an offset is no whole number"};
}

template <class T>
void append_bytes(std::string& bytes, const std::vector<T>& values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

}  // namespace

std::string take(Metadata& metadata, const std::string& key) {
    auto entry = metadata.extract(key);
    if (!entry) throw std::runtime_error{fmt::format("its metadata lacks '{}'", key)};
    return std::move(entry.mapped());
}

void take_format(Metadata& metadata, std::string_view format, std::string_view version, std::string_view wanted) {
    if (metadata["format"] != format) {
        throw std::runtime_error{fmt::format("it is a safetensors file, but not {}", wanted)};
    }
    metadata.erase("format");
    if (const std::string found = take(metadata, "format_version"); found != version) {
        throw std::runtime_error{
            fmt::format("its format is version {}, and this Wrasse reads version {}", found, version)};
    }
}

void require_tensors(const Tensors& tensors, const std::map<std::string, Shape>& shapes) {
    for (const auto& [name, shape] : shapes) {
        const auto found = tensors.find(name);
        if (found == tensors.end()) throw std::runtime_error{fmt::format("it lacks the tensor '{}'", name)};
        const Tensor& tensor = found->second;
        if (tensor.shape != shape) {
            throw std::runtime_error{fmt::format("the tensor '{}' is [{}], not [{}]", name,
                                                 fmt::join(tensor.shape, ", "), fmt::join(shape, ", "))};
        }
        if (!std::ranges::all_of(tensor.values, [](float x) { return std::isfinite(x); })) {
            throw std::runtime_error{fmt::format("the tensor '{}' holds a value that is not finite", name)};
        }
        if (name.ends_with(".running_var") && std::ranges::min(tensor.values) < 0) {
            throw std::runtime_error{fmt::format("the tensor '{}' holds a negative variance", name)};
        }
    }
}

Safetensors parse_safetensors(std::istream& file, std::uint64_t size) {
    const std::uint64_t header_size = size > 8 ? read_values<std::uint64_t>(file, 1)[0] : 0;
    if (header_size == 0 || header_size > longest_header || file.peek() != '{') {
        throw std::runtime_error{"it is not a safetensors file"};
    }
    const std::uint64_t start = 8 + header_size;
    if (start > size) throw std::runtime_error{"it is cut off within its header; copy it again"};
    const auto header = nlohmann::json::parse(read_values<char>(file, header_size));

    Safetensors contents;
    std::uint64_t unclaimed = size - start;
    for (const auto& [name, entry] : header.items()) {
        if (name == "__metadata__") {
            contents.metadata = entry.get<Metadata>();
            continue;
        }
        const auto [begin, end] = whole_numbers(entry.at("data_offsets")).get<std::array<std::uint64_t, 2>>();
        if (end > size - start) {
            throw std::runtime_error{
                fmt::format("it is cut off at {} bytes, before the end of the tensor '{}'; copy it again", size, name)};
        }
        if (begin > end || end - begin > unclaimed) throw std::runtime_error{"it is damaged: its tensors overlap"};
        unclaimed -= end - begin;

        const auto type = entry.at("dtype").get<std::string>();
        if (type != "F32" && type != "F16" && type != "BF16") continue;
        const auto shape = whole_numbers(entry.at("shape")).get<Shape>();
        double count = 1;  // Cannot wrap round, and is exact for any size that a file can have
        for (const std::int64_t side : shape) count *= side < 0 ? NAN : static_cast<double>(side);
        if (count * (type == "F32" ? 4 : 2) != static_cast<double>(end - begin)) {
            throw std::runtime_error{fmt::format("it is damaged: the size of the tensor '{}' belies its shape", name)};
        }
        file.seekg(static_cast<std::streamoff>(start + begin));
        contents.tensors[name] = {shape, read_floats(file, type, static_cast<std::uint64_t>(count))};
    }
    return contents;
}

Safetensors read_safetensors(const std::filesystem::path& path) {
    const auto fault = [&](const std::string& cause) {
        return std::runtime_error{fmt::format("cannot read '{}': {}", path.string(), cause)};
    };
    try {
        const std::uint64_t size = std::filesystem::file_size(path);
        std::ifstream file{path, std::ios::binary};
        if (!file) throw std::runtime_error{std::generic_category().message(errno)};
        return parse_safetensors(file, size);
    } catch (const std::filesystem::filesystem_error& error) {
        throw fault(error.code().message());
    } catch (const nlohmann::json::exception&) {
        throw fault("its safetensors header is damaged");
    } catch (const std::runtime_error& error) {
        throw fault(error.what());
    }
}

void write_safetensors(const std::filesystem::path& path, const Safetensors& contents, Storage storage) {
    nlohmann::json header{{"__metadata__", contents.metadata}};
    std::string data;
    for (const auto& [name, tensor] : contents.tensors) {
        const bool halved = storage == Storage::fp16 && tensor.shape.size() > 1 &&
                            std::ranges::all_of(tensor.values, [](float x) { return std::abs(x) <= largest_fp16; });
        const std::size_t begin = data.size();
        if (halved) {
            cv::Mat halves;
            cv::Mat(tensor.values).convertTo(halves, CV_16F);
            data.append(reinterpret_cast<const char*>(halves.data), halves.total() * halves.elemSize());
        } else {
            append_bytes(data, tensor.values);
        }
        header[name] = {
            {"dtype", halved ? "F16" : "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
    }
    std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the data, for readers that map the file
    std::string length;
    append_bytes(length, std::vector<std::uint64_t>{text.size()});
    common::replace_file(path, length + text + data);
}

}  // namespace wrasse::resnet
