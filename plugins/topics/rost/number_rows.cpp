#include "number_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <system_error>

namespace wrasse::topics {

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

NumberRows::NumberRows(std::filesystem::path file)
    : file_{std::move(file)},
      stream_{file_, std::ios::binary},
      text_{std::make_unique_for_overwrite<char[]>(longest_line)} {
    stream_.peek();  // A folder opens, but cannot be read.
    if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot read " + file_.string());
}

std::optional<std::vector<std::string>> NumberRows::next_cells() {
    ++line_;
    if (auto cells = reader_ ? reader_->next() : std::nullopt) return cells;
    if (!stream_.getline(text_.get(), longest_line)) {
        if (stream_.eof()) return std::nullopt;
        throw fault(stream_.bad() ? "it cannot be read" : "the line is longer than 32 MiB");
    }
    std::string_view text{text_.get(), static_cast<std::size_t>(stream_.gcount()) - (stream_.eof() ? 0 : 1)};
    if (text.find('\0') != std::string_view::npos) throw fault("this is not plain text: save it as CSV in UTF-8");
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    // A comma is the last resort, since beside any of the others it is part of a number.
    const std::string_view delimiters = ";|\t";
    const auto found = std::ranges::find_if(delimiters, [&](char c) { return text.find(c) != std::string_view::npos; });
    return reader_.emplace(text, found == delimiters.end() ? ',' : *found).next().value_or(std::vector<std::string>{});
}

bool NumberRows::next() {
    while (auto cells = next_cells()) {
        while (!cells->empty() && cells->back().empty()) cells->pop_back();  // A spreadsheet pads short rows.
        if (cells->empty() || cells->front().starts_with('#')) continue;
        numbers_.clear();
        for (const std::string& cell : *cells) {
            const std::optional number = parse_number(cell);
            if (!number) {
                throw fault(
                    fmt::format("column {} is '{:.40}', which is no number. These files have no header, commas "
                                "between numbers, and a point before decimals",
                                numbers_.size() + 1, cell));
            }
            numbers_.push_back(*number);
        }
        first_cell_ = cells->front();
        return true;
    }
    return false;
}

std::uint32_t NumberRows::whole(std::size_t column, std::uint32_t most, std::string_view what) const {
    const double number = numbers_.at(column);
    if (number >= 0 && number <= most && number == std::floor(number)) return static_cast<std::uint32_t>(number);
    throw fault(fmt::format("column {} is {}, but {} is a whole number from 0 to {}", column + 1, number, what, most));
}

std::string NumberRows::place() const { return fmt::format("{}:{}", file_.string(), line_); }

std::runtime_error NumberRows::fault(std::string_view text) const {
    return std::runtime_error(fmt::format("{}: {}", place(), text));
}

}  // namespace wrasse::topics
