#include "train/frame_store.hpp"

#include "common/footage.hpp"
#include "common/resnet/preparation.hpp"
#include "labels/frame_reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>
#include <unistd.h>
#include <opencv2/imgproc.hpp>

#include <map>
#include <mutex>

namespace wrasse::steering {
namespace {

/// By the sample's index.
using Faults = std::map<std::size_t, std::string>;

void refuse_any(const Faults& faults, std::span<const Sample> samples) {
    constexpr std::size_t most_shown = 10;
    if (faults.empty()) return;
    std::string text =
        fmt::format("{} of the labelled frames cannot be read; correct or remove these rows:", faults.size());
    for (std::size_t shown = 0; const auto& [index, fault] : faults) {
        if (shown++ == most_shown) throw BadLabels{fmt::format("{}\nand {} more", text, faults.size() - most_shown)};
        text += fmt::format("\n{}: {}", samples[index].origin, fault);
    }
    throw BadLabels{text};
}

std::shared_ptr<std::FILE> nameless_file(const std::filesystem::path& folder, std::int64_t bytes) {
    const std::filesystem::path name = folder / ".frames";
    std::FILE* opened = std::fopen(name.c_str(), "w+e");
    if (!opened) throw std::system_error{errno, std::generic_category(), "cannot write in " + folder.string()};
    std::shared_ptr<std::FILE> file{opened, [](std::FILE* done) { std::fclose(done); }};
    std::filesystem::remove(name);
    if (const int error = bytes > 0 ? posix_fallocate(fileno(opened), 0, bytes) : 0) {
        throw std::system_error{error, std::generic_category(),
                                fmt::format("the decoded frames need {} MB in {}", bytes / 1'000'000, folder.string())};
    }
    return file;
}

cv::Mat read_or_throw(FrameReader& reader, const FrameId& id) {
    cv::Mat frame = reader.read(id);
    if (frame.empty()) throw std::runtime_error{fmt::format("{} ends before frame {}", id.file.string(), *id.frame)};
    return frame;
}

}  // namespace

FrameStore::FrameStore(std::span<const Sample> samples, cv::Size size, const std::filesystem::path& folder,
                       const std::function<void(std::size_t)>& on_progress)
    : image_size_(size) {
    // A missing file is better found now than after an hour spent on those before it.
    Faults faults;
    for (const Sample& sample : samples) {
        if (!common::is_stored_footage(sample.id.file)) {
            faults[turns_.size()] = "there is no file " + sample.id.file.string();
        }
        turns_.push_back(sample.turn);
    }
    refuse_any(faults, samples);

    file_ = nameless_file(folder, std::ssize(samples) * image_bytes());
    std::mutex guard;
    std::size_t done = 0;
    constexpr std::size_t frames_per_seek = 64;
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, samples.size(), frames_per_seek}, [&](const auto& range) {
        FrameReader reader;
        for (std::size_t index = range.begin(); index != range.end(); ++index) {
            cv::Mat frame;
            try {
                frame = read_or_throw(reader, samples[index].id);
            } catch (const std::runtime_error& fault) {
                const std::scoped_lock lock{guard};
                faults[index] = fault.what();
            }
            if (!frame.empty()) keep(index, frame);
            const std::scoped_lock lock{guard};
            on_progress(++done);
        }
    });
    refuse_any(faults, samples);
}

void FrameStore::keep(std::size_t index, const cv::Mat& frame) const {
    cv::Mat small;
    resize(frame, image_size_, small);
    if (small.channels() == 1) cv::cvtColor(small, small, cv::COLOR_GRAY2BGR);
    if (pwrite(fileno(file_.get()), small.data, image_bytes(), index * image_bytes()) != image_bytes()) {
        throw std::system_error{errno, std::generic_category(), "cannot store a decoded frame"};
    }
}

cv::Mat FrameStore::image(std::size_t index) const {
    cv::Mat image{image_size_, CV_8UC3};
    if (pread(fileno(file_.get()), image.data, image_bytes(), index * image_bytes()) != image_bytes()) {
        throw std::system_error{errno, std::generic_category(), "cannot fetch a decoded frame"};
    }
    return image;
}

}  // namespace wrasse::steering
