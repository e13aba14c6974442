#include "support/browser.hpp"

#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace wrasse::testing {

using nlohmann::json;

Browser::Browser() {
    std::signal(SIGPIPE, SIG_IGN);
    for (const char* name : {"commands", "replies"}) mkfifo((folder_ / name).c_str(), 0600);
    // Its sandbox cannot start in a container.
    chromium_.emplace(
        std::vector<std::string>{"sh", "-c", R"(exec "$@" 3<commands 4>replies)", "sh", "chromium", "--headless",
                                 "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--user-data-dir=profile",
                                 "--disable-background-networking", "--no-proxy-server",
                                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"},
        folder_.path());
    commands_.open(folder_ / "commands");
    replies_.open(folder_ / "replies");
    const json tab = call("Target.createTarget", {{"url", "about:blank"}});
    session_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}}).at("sessionId");
}

/// Chromium ends when its pipe closes.
Browser::~Browser() {
    commands_.close();
    chromium_->wait();
}

json Browser::call(const std::string& method, const json& parameters) {
    json command{{"id", ++calls_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) command["sessionId"] = session_;
    commands_ << command << '\0' << std::flush;
    for (std::string text; std::getline(replies_, text, '\0');) {
        const json reply = json::parse(text);
        if (reply.value("id", 0) == calls_) return reply.value("result", json::object());
    }
    throw std::runtime_error{"Chromium did not answer " + method + "; is it installed?"};
}

void Browser::open(const std::string& address) { call("Page.navigate", {{"url", address}}); }

void Browser::press(const std::string& key, bool held) {
    call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", key}, {"autoRepeat", held}});
    call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}});
}

void Browser::click(const std::string& selector) {
    const json middle = evaluate("{ const element = document.querySelector(" + json(selector).dump() + R"();
        element.scrollIntoView({block: "center"});
        const box = element.getBoundingClientRect();
        [box.x + box.width / 2, box.y + box.height / 2] })");
    if (!middle.is_array()) throw std::runtime_error{"the page has no " + selector};
    for (const char* type : {"mousePressed", "mouseReleased"}) {
        call("Input.dispatchMouseEvent",
             {{"type", type}, {"x", middle[0]}, {"y", middle[1]}, {"button", "left"}, {"clickCount", 1}});
    }
}

void Browser::type(const std::string& selector, const std::string& text) {
    click(selector);
    evaluate("document.activeElement.select()");
    call("Input.insertText", {{"text", text}});
}

void Browser::resize(int width, int height) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

json Browser::evaluate(const std::string& expression) {
    const json parameters{{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}};
    return call("Runtime.evaluate", parameters)["result"]["value"];
}

bool Browser::comes_to_say(const std::string& id, const std::string& text) {
    return comes_true("document.getElementById(" + json(id).dump() + ").textContent.includes(" + json(text).dump() +
                      ")");
}

bool Browser::comes_true(const std::string& expression) {
    for (int tries = 0; tries < 600; ++tries) {
        if (evaluate(expression) == true) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds{50});
    }
    return false;
}

}  // namespace wrasse::testing
