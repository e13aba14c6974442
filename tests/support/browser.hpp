#pragma once

#include "support/program.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <optional>

namespace wrasse::testing {

/// One tab of a headless Chromium, driven by the DevTools protocol over a pair of pipes. It reaches only loopback.
class Browser {
public:
    Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    void open(const std::string& address);
    /// `key` is as in KeyboardEvent.key. `held` marks it as a keyboard's auto-repeat.
    void press(const std::string& key, bool held = false);
    /// With the mouse, in the middle of the first element that a CSS selector finds.
    void click(const std::string& selector);
    /// Replaces the text of an input.
    void type(const std::string& selector, const std::string& text);
    /// In CSS pixels.
    void resize(int width, int height);
    /// The value of a JavaScript expression; null if it throws. A promise is awaited.
    nlohmann::json evaluate(const std::string& expression);
    /// Whether a JavaScript expression comes to be true within half a minute.
    bool comes_true(const std::string& expression);
    /// Whether the element's text comes to contain `text` within half a minute.
    bool comes_to_say(const std::string& id, const std::string& text);

private:
    nlohmann::json call(const std::string& method, const nlohmann::json& parameters);

    TemporaryFolder folder_;
    std::optional<Program> chromium_;
    std::ofstream commands_;
    std::ifstream replies_;
    std::string session_;
    int calls_ = 0;
};

}  // namespace wrasse::testing
