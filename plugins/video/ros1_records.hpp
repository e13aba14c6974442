#pragma once
/// The records of a ROS 1 bag, format 2.0. All that is here throws mcap::Damage.

#include <wrasse/mcap/file.hpp>

#include <vector>

namespace wrasse::video::ros1 {

inline constexpr std::string_view magic = "#ROSBAG V2.0\n";

enum class Op : std::uint8_t { message = 2, bag_header = 3, index = 4, chunk = 5, chunk_info = 6, connection = 7 };

/// Fields of the form name=value.
class Header {
public:
    explicit Header(mcap::Bytes fields) : fields_(fields) {}

    mcap::Fields field(std::string_view name) const;
    std::string text(std::string_view name) const { return std::string(mcap::as_text(field(name).rest())); }
    template <class Number>
    Number number(std::string_view name) const {
        return field(name).number<Number>();
    }
    Op op() const { return number<Op>("op"); }

private:
    mcap::Bytes fields_;
};

/// A record outside the chunks. Its data may run past the end of the file.
struct Record {
    Record(mcap::Window& file, std::uint64_t offset);

    Header header() const { return Header(fields); }
    mcap::Bytes data(mcap::Window& file) const { return file.at(data_start, end - data_start); }

    std::vector<std::byte> fields;
    std::uint64_t data_start;
    std::uint64_t end;
};

struct ChunkRecord {
    Header header;
    mcap::Bytes data;
};

/// The records of a chunk, up to any damage. They are valid until `file` or `buffer` is next used.
std::vector<ChunkRecord> open_chunk(mcap::Window& file, const Record& chunk, std::vector<std::byte>& buffer);

}  // namespace wrasse::video::ros1
