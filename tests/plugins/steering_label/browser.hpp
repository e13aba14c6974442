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
    /// The value of a JavaScript expression; null if it throws.
    nlohmann::json evaluate(const std::string& expression);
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
