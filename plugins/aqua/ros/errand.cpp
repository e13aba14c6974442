#include "errand.hpp"

#include <fmt/core.h>
#include <ros/connection_manager.h>
#include <ros/network.h>
#include <ros/poll_manager.h>
#include <ros/publication.h>
#include <ros/ros.h>
#include <ros/service_manager.h>
#include <ros/topic_manager.h>
#include <ros/xmlrpc_manager.h>

#include <condition_variable>
#include <cstdlib>
#include <optional>
#include <thread>

namespace wrasse::aqua {
namespace {

using namespace std::chrono_literals;
using XmlRpc::XmlRpcValue;

/// The arguments of a call by this node.
XmlRpcValue arguments(std::initializer_list<XmlRpcValue> values) {
    XmlRpcValue list;
    list[0] = ros::this_node::getName();
    for (const XmlRpcValue& value : values) list[list.size()] = value;
    return list;
}

std::optional<XmlRpcValue> ask_master(const char* method, std::initializer_list<XmlRpcValue> values) {
    XmlRpcValue response, payload;
    if (!ros::master::execute(method, arguments(values), response, payload, false)) return {};
    return payload;
}

/// Tells a new master of this node's topics, which roscpp never does. Unlike subscribing afresh, this keeps the
/// connections that stand, and those may be the only way to a robot whose own nodes the new master does not know.
bool register_again() {
    const ros::XMLRPCManagerPtr& server = ros::XMLRPCManager::instance();
    ros::V_string published, subscribed;
    ros::this_node::getAdvertisedTopics(published);
    ros::this_node::getSubscribedTopics(subscribed);
    for (const std::string& topic : published) {
        const ros::PublicationPtr publication = ros::TopicManager::instance()->lookupPublication(topic);
        if (!publication) continue;
        if (!ask_master("registerPublisher", {topic, publication->getDataType(), server->getServerURI()})) return false;
    }
    for (const std::string& topic : subscribed) {
        const auto publishers = ask_master("registerSubscriber", {topic, "*", server->getServerURI()});
        if (!publishers) return false;
        if (publishers->size() == 0) continue;
        XmlRpc::XmlRpcClient self{ros::network::getHost().c_str(), static_cast<int>(server->getServerPort()), "/"};
        XmlRpcValue answer;
        if (!self.execute("publisherUpdate", arguments({topic, *publishers}), answer)) return false;
    }
    return true;
}

/// roscpp starts once in a process, so this lasts until the process ends.
class Session {
public:
    static Session& instance() {
        static Session& session = *new Session;
        return session;
    }

    /// Counts the thread, for the wait at the process's end.
    void spawn(std::function<void()> work) {
        const std::scoped_lock lock{mutex_};
        ++threads_;
        std::thread{[this, work = std::move(work)]() mutable {
            work();
            work = nullptr;
            const std::scoped_lock done{mutex_};
            --threads_;
            changed_.notify_all();
        }}.detach();
    }

    bool await_start(const std::stop_token& stop) {
        std::unique_lock lock{mutex_};
        return changed_.wait(lock, stop, [this] { return started_; });
    }

    bool master_heard() const { return master_heard_; }

private:
    static constexpr Time poll_period = 250ms;

    Session() {
        // roscpp would abort.
        std::string host;
        std::uint32_t port = 0;
        if (const char* uri = std::getenv("ROS_MASTER_URI"); uri && !ros::network::splitURI(uri, host, port)) {
            throw std::runtime_error{fmt::format("ROS_MASTER_URI is '{}'; it must be like http://HOST:11311", uri)};
        }
        using namespace ros::init_options;
        ros::init(ros::M_string{}, "wrasse", NoSigintHandler | AnonymousName | NoRosout);
        // Made before the handler is registered, these are destroyed after it has run.
        ros::XMLRPCManager::instance();
        ros::PollManager::instance();
        ros::ConnectionManager::instance();
        ros::TopicManager::instance();
        ros::ServiceManager::instance();
        on_exit([](int status, void* session) { static_cast<Session*>(session)->close(status); }, this);
        spawn([this] { attend(closing_.get_token()); });
    }

    void attend(const std::stop_token& stop) {
        while (!(master_heard_ = ros::master::check())) {
            if (!rest(stop, poll_period)) return;
        }
        ros::start();
        ros::AsyncSpinner spinner{1};
        spinner.start();
        {
            const std::scoped_lock lock{mutex_};
            started_ = true;
        }
        changed_.notify_all();

        // A topic that is advertised meanwhile makes the node known again, so the master's process is watched too.
        std::optional<XmlRpcValue> known_to = ask_master("getPid", {});
        while (rest(stop, poll_period)) {
            const std::optional<XmlRpcValue> master = ask_master("getPid", {});
            master_heard_ = master.has_value();
            if (master && master == known_to && ask_master("lookupNode", {ros::this_node::getName()})) continue;
            known_to = master && register_again() ? master : std::nullopt;
        }
    }

    /// With a master that has hung, or a pulled cable, roscpp would keep the process for minutes or for ever.
    void close(int status) {
        closing_.request_stop();
        if (await_threads()) {
            spawn(ros::shutdown);
            if (await_threads()) return;
        }
        std::fflush(nullptr);
        std::_Exit(status);
    }

    bool await_threads() {
        std::unique_lock lock{mutex_};
        return changed_.wait_for(lock, 1s, [this] { return threads_ == 0; });
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    int threads_ = 0;
    bool started_ = false;
    std::atomic<bool> master_heard_ = false;
    std::stop_source closing_;
};

}  // namespace

Errand::Errand(Work work) {
    Session::instance().spawn([work = std::move(work), stop = stop_.get_token()] {
        if (!Session::instance().await_start(stop)) return;
        ros::NodeHandle handle;
        work(handle, stop);
    });
}

std::string Errand::master_trouble() {
    if (Session::instance().master_heard()) return {};
    return fmt::format("no ROS master answers at {}; check ROS_MASTER_URI", ros::master::getURI());
}

void Errand::check_alive() {
    if (ros::isShuttingDown()) throw std::runtime_error{"ROS has shut this node down; run the graph again"};
}

void await_stop(const std::stop_token& stop) {
    while (rest(stop, 1h)) {
    }
}

void check_name(std::string_view param, const std::string& name) {
    std::string cause;
    if (name.starts_with('/') && ros::names::validate(name, cause)) return;
    throw std::invalid_argument{fmt::format(
        "'{}' gives the ROS name '{}', which must begin with '/' and have only letters, digits, '_' and '/'", param,
        name)};
}

}  // namespace wrasse::aqua
