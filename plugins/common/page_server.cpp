#include "common/page_server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

namespace wrasse::common {
namespace {

using httplib::Request;
using httplib::Response;
using Routing = httplib::Server::HandlerResponse;

/// A browser opens up to six connections, and each holds a thread until it is used or times out.
constexpr std::size_t threads = 32;

bool is_loopback(const std::string& address) { return address.starts_with("127.") || address == "::1"; }

std::string path_of(const PageFile& file) { return file.name.ends_with(".html") ? "/" : '/' + std::string{file.name}; }

const char* type_of(const PageFile& file) {
    return file.name.ends_with(".html") ? "text/html" : file.name.ends_with(".css") ? "text/css" : "text/javascript";
}

Routing refuse(Response& response, int status, const std::string& reason) {
    response.status = status;
    response.set_content(reason, "text/plain; charset=utf-8");
    return Routing::Handled;
}

httplib::Server::Handler explaining(httplib::Server::Handler handler) {
    return [handler = std::move(handler)](const Request& request, Response& response) {
        try {
            handler(request, response);
        } catch (const Refusal& refusal) {
            refuse(response, refusal.status, refusal.what());
        } catch (const std::exception& error) {
            refuse(response, 500, error.what());
        }
    };
}

}  // namespace

std::string host_of(const std::string& address) {
    return address.find(':') == std::string::npos ? address : '[' + address + ']';
}

PageServer::PageServer(const std::vector<PageFile>& files, Door door) : door_{std::move(door)} {
    if (door_.token.empty() && !is_loopback(door_.address)) throw std::logic_error{door_.address + " needs a token"};
    server_.new_task_queue = [] { return new httplib::ThreadPool{threads}; };
    // The library's own options would let two servers share a port.
    server_.set_socket_options([](int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_.set_tcp_nodelay(true);
    // On a connection that stayed open, the unread body of a refused request would pass for the next request.
    server_.set_keep_alive_max_count(1);
    server_.set_payload_max_length(8192);
    server_.set_default_headers({{"Cache-Control", "no-store"},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"Content-Security-Policy",
                                  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src blob: data:; "
                                  "frame-ancestors 'none'"}});
    server_.set_pre_routing_handler([this, files](const Request& request, Response& response) {
        if (!is_from_own_page(request)) {
            return refuse(response, 403, "Only the page at the address that the program printed is served.\n");
        }
        if (const auto file = std::ranges::find(files, request.path, path_of); file != files.end()) {
            response.set_content(file->text.data(), file->text.size(), type_of(*file));
            return Routing::Handled;
        }
        return has_token(request) ? Routing::Unhandled : refuse(response, 401, "The token is missing or wrong.\n");
    });

    const int wanted = door_.port;
    if (wanted == 0) door_.port = server_.bind_to_any_port(door_.address);
    if (wanted == 0 ? door_.port < 0 : !server_.bind_to_port(door_.address, wanted)) {
        throw std::runtime_error{errno == EADDRNOTAVAIL
                                     ? fmt::format("cannot listen on {}: it is not this machine's", door_.address)
                                     : fmt::format("cannot listen on port {}; choose another with --port", wanted)};
    }
}

void PageServer::get(const std::string& pattern, httplib::Server::Handler handler) {
    server_.Get(pattern, explaining(std::move(handler)));
}

void PageServer::post(const std::string& pattern, httplib::Server::Handler handler) {
    server_.Post(pattern, explaining(std::move(handler)));
}

void PageServer::serve() {
    server_.listen_after_bind();
    throw std::runtime_error{"the server stopped accepting connections"};
}

/// Any site that the user visits can have the browser call this server, or point a name of its own at it. Beyond
/// loopback there is no knowing the machine's names, and the token alone stops the latter. The port is not checked,
/// since an SSH tunnel may change it.
bool PageServer::is_from_own_page(const Request& request) const {
    const std::string host = request.get_header_value("Host");
    const std::string name = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
    const std::string site = request.get_header_value("Sec-Fetch-Site");
    return (!is_loopback(door_.address) || name == host_of(door_.address) || name == "127.0.0.1" ||
            name == "localhost") &&
           (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host) &&
           (site.empty() || site == "same-origin" || site == "none" || request.path == "/");
}

/// Takes as long whichever character is the first wrong one.
bool PageServer::has_token(const Request& request) const {
    if (door_.token.empty()) return true;
    const std::string expected = "Bearer " + door_.token;
    const std::string given = request.get_header_value("Authorization");
    if (given.size() != expected.size()) return false;
    volatile int difference = 0;
    for (std::size_t i = 0; i < given.size(); ++i) difference = difference | (given[i] ^ expected[i]);
    return difference == 0;
}

}  // namespace wrasse::common
