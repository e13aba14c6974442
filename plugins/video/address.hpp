#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace wrasse::video {

/// What a URI names.
struct Address {
    enum class Kind {
        images,    ///< A folder of images, or one image.
        file,      ///< A video file.
        bag,       ///< A recording or a ROS bag, in a file or a folder.
        pipe,      ///< Video arriving through a named pipe or standard input.
        download,  ///< A video file on a web server.
        camera,
        stream,
    };

    /// Looks at the file system, but opens nothing. Throws std::invalid_argument if a topic is chosen in vain.
    explicit Address(std::string_view uri, std::string_view chosen_topic = {});

    bool is_live() const { return kind == Kind::camera || kind == Kind::stream; }
    bool can_block() const { return kind != Kind::images && kind != Kind::file && kind != Kind::bag; }
    bool is_local() const { return scheme.empty(); }

    Kind kind = Kind::stream;
    std::string scheme;    ///< Empty for a path.
    std::string location;  ///< The path or URL to open.
    std::string shown;     ///< The same for messages: without a password or a query.
    std::string name;      ///< The source of its frames.
    std::string topic;     ///< Of a bag; empty for the default.
};

/// Whether the extension, in either case, is that of an image that can be read.
bool names_an_image(const std::filesystem::path& file);
bool names_a_video(const std::filesystem::path& file);

/// Whether the extension is that of a container that can be written.
bool names_a_writable_video(const std::filesystem::path& file);

}  // namespace wrasse::video
