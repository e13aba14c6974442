#include "storage.hpp"

#include "common/replace_file.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/hosting/hash.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <system_error>

namespace wrasse::topics {
namespace {

namespace fs = std::filesystem;

/// A file is the title, the version and a new line, a checksum line, then a SavedModel in CDR.
constexpr std::string_view title = "wrasse topic model ";
constexpr std::string_view version = "1\n";
constexpr std::size_t checksum_size = 17;
constexpr std::size_t largest_file = 128 + max_vocabulary * max_topics * sizeof(std::int32_t);
constexpr std::size_t links_in_a_cell = 6;

void require(bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(fault);
}

std::string checksum(std::string_view body) { return fmt::format("{:016x}\n", hosting::Hash{}.add(body).value()); }

/// At most `limit` bytes from the start of a file.
std::string read_start(const fs::path& file, std::size_t limit) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    std::string bytes(error ? 0 : std::min<std::uintmax_t>(size, limit), '\0');
    if (!error && !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        error.assign(errno, std::generic_category());
    }
    if (error) throw std::system_error(error, fmt::format("cannot read the topic model {}", file.string()));
    return bytes;
}

LabelledFrame unpack(const SavedFrame& saved, std::size_t cells_before, std::size_t cells_after, const Counts& counts) {
    const auto& [ends, links, words, labels] = saved;
    require(!ends.empty() && ends.size() <= no_cell && ends[0] > 0 && ends[ends.size() - 1] == words.size() &&
                std::ranges::adjacent_find(ends, std::greater_equal{}) == ends.end() &&
                links.size() == ends.size() * links_in_a_cell && labels.size() == words.size() &&
                std::ranges::max(words) < counts.vocabulary() && std::ranges::max(labels) < counts.topics(),
            "a stored frame is damaged");
    const CellIndex* link = links.data();
    const auto next_link = [&](std::size_t cells) {
        require(*link < cells || *link == no_cell, "a stored cell has a neighbour that does not exist");
        return *link++;
    };
    std::vector<LabelledFrame::Cell> cells(ends.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i].end = ends[i];
        for (CellIndex& beside : cells[i].beside) beside = next_link(cells.size());
        cells[i].earlier = next_link(cells_before);
        cells[i].later = next_link(cells_after);
    }
    return {std::move(cells), {words.begin(), words.end()}, {labels.begin(), labels.end()}, counts.topics()};
}

}  // namespace

SavedModel pack(const Counts& counts, std::uint64_t vocabulary) {
    std::vector<std::int32_t> table(counts.vocabulary() * counts.topics());
    for (std::size_t word = 0; word < counts.vocabulary(); ++word) {
        std::copy_n(counts.row(word), counts.topics(), &table[word * counts.topics()]);
    }
    return {vocabulary, static_cast<std::uint32_t>(counts.vocabulary()), static_cast<std::uint32_t>(counts.topics()),
            table};
}

Counts unpack(const SavedModel& saved) {
    Counts counts(saved.vocabulary_size, saved.topics);
    require(saved.counts.size() == counts.vocabulary() * counts.topics(), "it has the wrong number of counts");
    for (std::size_t i = 0; i < saved.counts.size(); ++i)
        counts.add(i / saved.topics, i % saved.topics, saved.counts[i]);
    require(std::ranges::min(saved.counts) >= 0 && counts.commonest() <= std::numeric_limits<std::int32_t>::max(),
            "it has a count that is out of range");
    return counts;
}

SavedProgress pack(const OnlineLda::Progress& progress) {
    std::vector<SavedFrame> frames;
    for (const auto& [first, frame] : progress.frames) {
        std::vector<std::uint32_t> ends;
        std::vector<CellIndex> links;
        for (const auto& [end, beside, earlier, later] : frame.cells()) {
            ends.push_back(end);
            links.insert(links.end(), {beside[0], beside[1], beside[2], beside[3], earlier, later});
        }
        frames.push_back({ends, links, frame.words(), frame.labels()});
    }
    std::vector<std::int64_t> places;
    for (const auto& [column, row] : progress.places) places.insert(places.end(), {column, row});
    return {progress.random.state, frames, places, progress.side};
}

OnlineLda::Progress unpack(const SavedProgress& saved, const Counts& counts) {
    OnlineLda::Progress progress{.random = {saved.random}, .side = saved.side};
    std::uint64_t seen = 0;
    std::size_t cells_before = no_cell;  // The first frame's earlier neighbours have retired, and are never read.
    for (std::size_t i = 0; i < saved.frames.size(); ++i) {
        const std::size_t cells_after = i + 1 < saved.frames.size() ? saved.frames[i + 1].ends.size() : 0;
        progress.frames.push_back({seen, unpack(saved.frames[i], cells_before, cells_after, counts)});
        seen += saved.frames[i].words.size();
        cells_before = saved.frames[i].ends.size();
    }
    require(saved.places.empty() || (seen > 0 && saved.places.size() == 2 * cells_before),
            "the places of the last frame's cells are damaged");
    for (std::size_t i = 0; i < saved.places.size(); i += 2) {
        progress.places.push_back({saved.places[i], saved.places[i + 1]});
    }
    return progress;
}

void write_model(const fs::path& file, const SavedModel& model) {
    const std::vector<std::byte> body = cdr::encode(model);
    const std::string_view bytes{reinterpret_cast<const char*>(body.data()), body.size()};
    common::replace_file(file, fmt::format("{}{}{}{}", title, version, checksum(bytes), bytes), "save the model to");
}

SavedModel read_model(const fs::path& file) {
    const std::string bytes = read_start(file, largest_file);
    const std::string heading = fmt::format("{}{}", title, version);
    const auto fault = [&](const std::string& text) { return std::runtime_error(file.string() + text); };
    if (heading.starts_with(bytes)) throw fault(" is cut off: copy the whole topic model again");
    if (!bytes.starts_with(title))
        throw fault(" is not a topic model: name the .model file in an earlier run's folder");
    if (!bytes.starts_with(heading)) throw fault(" is a topic model in a later format: update Wrasse to read it");
    try {
        const auto body = std::string_view(bytes).substr(std::min(bytes.size(), heading.size() + checksum_size));
        require(bytes.substr(heading.size(), checksum_size) == checksum(body), "its checksum does not match");
        auto model = cdr::decode<SavedModel>(std::as_bytes(std::span(body)));
        unpack(model);
        return model;
    } catch (const std::exception& error) {
        throw fault(fmt::format(" is cut off or damaged ({}): copy the whole topic model again", error.what()));
    }
}

void check_writable(const fs::path& file) {
    if (fs::exists(file) && !(fs::is_regular_file(file) && read_start(file, title.size()) == title)) {
        throw std::runtime_error(
            fmt::format("{} exists and is not a topic model: save the model under another name", file.string()));
    }
    if (access(fs::absolute(file).parent_path().c_str(), W_OK | X_OK) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot save the model to " + file.string());
    }
}

}  // namespace wrasse::topics
