/// The web server of a tool that has a page.
#pragma once

#include <httplib.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::common {

/// A request that is answered with an HTTP status and a reason.
struct Refusal : std::runtime_error {
    Refusal(int code, const std::string& reason) : std::runtime_error(reason), status(code) {}
    int status;
};

/// The one .html file is served as "/", and a .js or .css file by its name.
struct PageFile {
    std::string_view name;
    std::string_view text;
};

struct Door {
    std::string address = "127.0.0.1";  ///< Numeric: IPv4 or IPv6
    int port = 0;                       ///< 0 takes any free one
    /// If not empty, all but the page's files need "Authorization: Bearer TOKEN". Only loopback may go without.
    std::string token{};
};

/// Answers only its own page: no other site in the same browser can read it, command it or frame it.
class PageServer {
public:
    /// Listens at once. Throws std::runtime_error if it cannot.
    PageServer(const std::vector<PageFile>& files, Door door);

    /// A handler's exception becomes a plain text answer: with the status of a Refusal, or else 500.
    void get(const std::string& pattern, httplib::Server::Handler handler);
    void post(const std::string& pattern, httplib::Server::Handler handler);

    int port() const { return door_.port; }
    /// Serves until the process ends.
    [[noreturn]] void serve();

private:
    bool is_from_own_page(const httplib::Request& request) const;
    bool has_token(const httplib::Request& request) const;

    Door door_;
    httplib::Server server_;
};

/// As it stands in a URL.
std::string host_of(const std::string& address);

}  // namespace wrasse::common
