/// Schema and channel records, parsed.
#pragma once

#include "records.hpp"

namespace wrasse::mcap {

inline Metadata parse_metadata(Bytes bytes) {
    Metadata metadata;
    for (Fields pairs(bytes); !pairs.empty();) {
        const std::string key(pairs.text());
        metadata[key] = pairs.text();
    }
    return metadata;
}

/// The schemas and channels met so far.
class Definitions {
public:
    /// Ignores records of other kinds.
    void learn(Opcode opcode, Bytes content) {
        if (opcode != Opcode::schema && opcode != Opcode::channel) return;
        Fields fields(content);
        const auto id = fields.number<std::uint16_t>();
        if (opcode == Opcode::schema) {
            Schema schema{std::string(fields.text()), std::string(fields.text()), std::string(fields.text())};
            if (id != 0) schemas_.try_emplace(id, std::move(schema));
        } else {
            const auto schema = fields.number<std::uint16_t>();
            Channel channel;
            channel.topic = fields.text();
            channel.message_encoding = fields.text();
            channel.metadata = parse_metadata(fields.bytes());
            channels_.try_emplace(id, Entry{std::move(channel), schema});
        }
    }

    /// Null unless the channel and its schema are both known.
    const Channel* find(std::uint16_t id) {
        const auto found = channels_.find(id);
        if (found == channels_.end()) return nullptr;
        auto& [channel, awaited_schema] = found->second;
        if (awaited_schema == 0) return &channel;
        const auto schema = schemas_.find(awaited_schema);
        if (schema == schemas_.end()) return nullptr;
        channel.schema_name = schema->second.name;
        channel.schema_encoding = schema->second.encoding;
        channel.schema = schema->second.text;
        awaited_schema = 0;
        return &channel;
    }

private:
    struct Schema {
        std::string name;
        std::string encoding;
        std::string text;
    };
    struct Entry {
        Channel channel;
        std::uint16_t awaited_schema;
    };

    std::map<std::uint16_t, Schema> schemas_;
    std::map<std::uint16_t, Entry> channels_;
};

}  // namespace wrasse::mcap
