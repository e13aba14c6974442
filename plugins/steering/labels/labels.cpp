#include "labels.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <wrasse/mcap/bag_address.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <memory>

#include "common/csv.hpp"

namespace wrasse::steering {
namespace {

namespace fs = std::filesystem;
using Cells = std::vector<std::string>;

constexpr int labels_version = 1;
constexpr int sharpest_turn = 3;
constexpr std::size_t largest_labels = 64 << 20;

enum Column : std::size_t { file_column, frame_column, yaw_column, pitch_column, version_column };
constexpr std::array<std::string_view, 5> column_names{"file", "frame", "yaw", "pitch", "version"};

/// What is wrong with a row. Whoever knows the file and the line adds them.
struct BadRow : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Header {
    char delimiter = ',';
    Cells names{column_names.begin(), column_names.end()};
    int line = 1;

    std::optional<std::size_t> find(Column column) const {
        const auto found = std::ranges::find(names, column_names[column]);
        return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
    }
    std::string_view cell(const Cells& row, Column column) const {
        const auto index = find(column);
        return index && *index < row.size() ? row[*index] : std::string_view{};
    }
};

Cells as_names(Cells cells) {
    for (std::string& cell : cells) {
        std::ranges::transform(cell, cell.begin(), [](unsigned char c) { return std::tolower(c); });
        cell.erase(cell.find_last_not_of(' ') + 1);
        cell.erase(0, cell.find_first_not_of(' '));
    }
    if (std::ranges::count(cells, "file") == 0) std::ranges::replace(cells, std::string{"image"}, std::string{"file"});
    return cells;
}

BadLabels cannot(std::string_view verb, const fs::path& csv) {
    return BadLabels{fmt::format("cannot {} {}: {}", verb, csv.string(), std::generic_category().message(errno))};
}

std::string text_of(const fs::path& csv) {
    if (fs::is_directory(csv)) throw BadLabels{csv.string() + " is a folder: name the CSV file of labels"};
    std::ifstream stream(csv, std::ios::binary);
    if (!stream) throw cannot("read", csv);
    std::string text;
    for (std::array<char, 1 << 16> block; stream && text.size() <= largest_labels;) {
        text.append(block.data(), stream.read(block.data(), block.size()).gcount());
    }
    if (stream.bad()) throw cannot("read", csv);
    if (text.find('\0') != std::string::npos) {
        throw BadLabels{csv.string() + ":1: this is not plain text; save it as \"CSV UTF-8\""};
    }
    if (text.size() > largest_labels) throw BadLabels{csv.string() + " is over 64 MB; split it into several files"};
    return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

/// The first row that names the columns. A title may stand above it.
Header find_header(std::string_view text, const fs::path& csv) {
    constexpr int longest_title = 100;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        common::CsvReader reader(text, delimiter);
        for (auto row = reader.next(); row && reader.line() <= longest_title; row = reader.next()) {
            Header header{delimiter, as_names(*row), reader.line()};
            if (!header.find(file_column) || !header.find(yaw_column) || !header.find(pitch_column)) continue;
            for (const std::string_view name : column_names) {
                if (std::ranges::count(header.names, name) < 2) continue;
                throw BadLabels{fmt::format("{}:{}: two columns are named '{}'", csv.string(), header.line, name)};
            }
            return header;
        }
    }
    throw BadLabels{csv.string() + ":1: no header row names the columns file, yaw and pitch"};
}

/// Takes "+2", "2.0", "2,00" and "2e+00" too, but not "2.000", which is two thousand in some countries.
std::optional<double> whole_number(std::string_view cell) {
    std::string text{cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell};
    if (text.starts_with("\u2212")) text = '-' + text.substr(std::string_view{"\u2212"}.size());
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_ambiguous = text.size() > 4 && text[text.size() - 4] == '.' && value != 0;
    if (error != std::errc{} || *end != '\0' || is_ambiguous || value != std::floor(value)) return std::nullopt;
    return value;
}

std::int64_t number_in(const Header& header, const Cells& row, Column column, std::int64_t least, std::int64_t most) {
    const std::string_view cell = header.cell(row, column);
    if (const auto value = whole_number(cell); value && *value >= least && *value <= most) return *value;
    throw BadRow{
        fmt::format("{} is '{}', but must be a whole number from {} to {}", column_names[column], cell, least, most)};
}

Label parse_row(const Header& header, const Cells& row, const fs::path& folder) {
    for (std::size_t i = header.names.size(); i < row.size(); ++i) {
        if (!row[i].empty()) throw BadRow{fmt::format("'{}' stands past the last column of the header", row[i])};
    }
    if (const auto version = header.cell(row, version_column);
        !version.empty() && whole_number(version) != labels_version) {
        throw BadRow{fmt::format("its version is '{}', and this Wrasse reads version {}", version, labels_version)};
    }
    if (row.size() <= std::max(*header.find(yaw_column), *header.find(pitch_column))) {
        throw BadRow{"the row ends before its yaw and pitch"};
    }
    std::string file{header.cell(row, file_column)};
    if (file.empty()) throw BadRow{"the row names no file"};
    if (std::error_code absent; file.find('\\') != std::string::npos && !fs::exists(folder / file, absent)) {
        std::ranges::replace(file, '\\', '/');
    }

    Label label{.id = {folder / file}};
    if (!header.cell(row, frame_column).empty()) label.id.frame = number_in(header, row, frame_column, 0, UINT32_MAX);
    if (!header.cell(row, yaw_column).empty() || !header.cell(row, pitch_column).empty()) {
        label.turn = Turn{static_cast<int>(number_in(header, row, yaw_column, -sharpest_turn, sharpest_turn)),
                          static_cast<int>(number_in(header, row, pitch_column, -sharpest_turn, sharpest_turn))};
    }
    label.id = canonical_frame(label.id);
    return label;
}

Cells row_for(const Header& header, const fs::path& csv, const FrameId& id, const std::optional<Turn>& turn) {
    std::string file = canonical_frame(id).file.lexically_relative(canonical_frame({csv}).file.parent_path());
    // A spreadsheet would take "=1+1.jpg" for a formula.
    if (file.find_first_of("=+-@\t\r ") == 0) file.insert(0, "./");

    Cells row(header.names.size());
    row[*header.find(file_column)] = file;
    if (id.frame) {
        const auto column = header.find(frame_column);
        if (!column) {
            throw BadLabels{fmt::format("{}:{}: add a column 'frame' to label a video", csv.string(), header.line)};
        }
        row[*column] = std::to_string(*id.frame);
    }
    if (turn) {
        if (std::max(std::abs(turn->yaw), std::abs(turn->pitch)) > sharpest_turn) {
            throw BadLabels{fmt::format("yaw {} and pitch {} must lie from -3 to 3", turn->yaw, turn->pitch)};
        }
        row[*header.find(yaw_column)] = std::to_string(turn->yaw);
        row[*header.find(pitch_column)] = std::to_string(turn->pitch);
    }
    if (const auto column = header.find(version_column)) row[*column] = std::to_string(labels_version);
    return row;
}

}  // namespace

FrameId canonical_frame(const FrameId& id) {
    const mcap::BagAddress address(fs::absolute(id.file));
    std::error_code unreachable;  // Opening the file will say why.
    const fs::path file = fs::is_directory(address.path, unreachable)
                              ? fs::canonical(address.path, unreachable)
                              : fs::weakly_canonical(address.path.parent_path(), unreachable) / address.path.filename();
    return {address.at(unreachable ? address.path : file), id.frame};
}

std::vector<Label> read_labels(const fs::path& csv) {
    const std::string text = text_of(csv);
    if (text.empty()) return {};
    const Header header = find_header(text, csv);
    const fs::path folder = fs::absolute(csv).parent_path();

    std::vector<Label> labels;
    std::map<FrameId, std::size_t> places;
    common::CsvReader reader(text, header.delimiter);
    while (const auto row = reader.next()) {
        const bool is_blank = std::ranges::all_of(*row, &std::string::empty);
        if (reader.line() <= header.line || is_blank || as_names(*row) == header.names) continue;
        try {
            if (reader.ended_inside_quotes()) throw BadRow{"a quote opens here and never closes"};
            Label label = parse_row(header, *row, folder);
            label.line = reader.line();
            const auto [place, is_new] = places.try_emplace(label.id, labels.size());
            (is_new ? labels.emplace_back() : labels[place->second]) = std::move(label);
        } catch (const BadRow& fault) {
            throw BadLabels{fmt::format("{}:{}: {}", csv.string(), reader.line(), fault.what())};
        }
    }
    return labels;
}

void append_label(const fs::path& csv, const FrameId& id, const std::optional<Turn>& turn) {
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(csv.c_str(), "ae"));
    if (!file) throw cannot("write", csv);
    const int descriptor = fileno(file.get());
    if (flock(descriptor, LOCK_EX) != 0) throw cannot("lock", csv);

    const std::string text = text_of(csv);
    const Header header = text.empty() ? Header{} : find_header(text, csv);
    const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    std::string added = text.empty() ? common::csv_row(header.names, header.delimiter) : "";
    if (!text.ends_with('\n') && !text.ends_with('\r')) added += line_end;
    added += common::csv_row(row_for(header, csv, id, turn), header.delimiter) + line_end;

    const auto size_before = fs::file_size(csv);
    errno = ENOSPC;  // A short write sets none.
    if (write(descriptor, added.data(), added.size()) != std::ssize(added) || fdatasync(descriptor) != 0) {
        const BadLabels fault = cannot("write", csv);
        fs::resize_file(csv, size_before);  // Half a row would spoil the file.
        throw BadLabels{fault};
    }
}

}  // namespace wrasse::steering
