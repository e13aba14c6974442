#pragma once

#include "decoder.hpp"

namespace wrasse::video {

/// A camera or a network stream. Once it has given a frame, it is opened again whenever it stalls, fails or closes.
class LiveStream : public Reader {
public:
    LiveStream(const Address& address, const ReadContext& context) : address_(address), context_(context) {}

    std::optional<Picture> next() override;
    std::uint64_t reconnections() const override { return reconnections_; }

private:
    std::optional<Picture> receive();

    const Address& address_;
    const ReadContext& context_;
    std::optional<Decoder> decoder_;
    bool has_worked_ = false;
    std::uint64_t reconnections_ = 0;
};

}  // namespace wrasse::video
