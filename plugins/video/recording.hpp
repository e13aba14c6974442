#pragma once

#include "decoder.hpp"

namespace wrasse::video {

/// A video that ends: a file, a download or a pipe.
class Recording : public Reader {
public:
    Recording(const Address& address, const ReadContext& context, std::uint64_t first);

    std::optional<Picture> next() override;
    std::optional<std::uint64_t> length() const override { return length_; }
    std::uint64_t reconnections() const override { return reconnections_; }

private:
    void open_at_position();

    const Address& address_;
    const ReadContext& context_;
    std::optional<Decoder> decoder_;
    std::uint64_t position_;
    std::optional<std::uint64_t> length_;
    std::optional<int> cut_off_;  ///< Once the file has ended: missing frames that are still to be reported.
    std::uint64_t reconnections_ = 0;
};

}  // namespace wrasse::video
