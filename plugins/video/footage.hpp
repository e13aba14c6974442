#pragma once

#include "address.hpp"
#include "reader.hpp"
#include "timeline.hpp"

namespace wrasse::video {

/// Which frames of an input to use.
struct Selection {
    std::uint64_t first = 0;
    std::uint64_t count = 0;  ///< In each pass; 0 for all.
    std::uint64_t stride = 1;
    bool loop = false;
    double fps = 1;  ///< Of a folder's images.
};

/// Any input, as upright 8-bit images whose times start at 0 and rise strictly. Errors name the input.
class Footage {
public:
    struct Shot {
        std::int64_t time;  ///< ns
        std::string source;
        std::int64_t stamp;  ///< The time that the frame claims
    };

    /// Opens a file or a folder at once, and whatever may block at the first read.
    Footage(Address address, Selection selection, ReadContext context);
    Footage(const Footage&) = delete;
    Footage& operator=(const Footage&) = delete;

    /// Decodes the next sound frame into the matrix that `allocate` gives. Nothing at the end, or when stopping.
    std::optional<Shot> read(const Allocate& allocate);

    /// How many frames will be read in all, if that is known.
    std::optional<std::uint64_t> length() const;

    /// How many frames a bag has on the topic, whatever the selection.
    std::optional<std::uint64_t> topic_length() const {
        return address_.kind == Address::Kind::bag && reader_ ? reader_->length() : std::nullopt;
    }

    std::uint64_t corrupt() const { return corrupt_; }
    /// Frames that the gaps between times imply, corrupt ones aside: lost with a stretch of a file, or never recorded.
    std::uint64_t missing() const { return timeline_.gaps() - std::min(timeline_.gaps(), corrupt_); }
    std::uint64_t retimed() const { return timeline_.repairs(); }
    std::uint64_t reconnections() const { return reader_ ? reader_->reconnections() : 0; }

private:
    Unreadable named(const Unreadable& error) const;
    void open();
    std::optional<Picture> next_of_pass();
    void count_corrupt(const Picture& picture);

    Address address_;
    Selection selection_;
    ReadContext context_;
    std::unique_ptr<Reader> reader_;
    Converter converter_;
    Timeline timeline_;
    std::uint64_t taken_ = 0;  ///< In this pass, corrupt or not.
    std::uint64_t sound_ = 0;  ///< In this pass.
    std::uint64_t corrupt_ = 0;
    std::string last_fault_;
};

}  // namespace wrasse::video
