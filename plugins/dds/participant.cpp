#include "participant.hpp"

#include "transport.hpp"

#include <fmt/core.h>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/log/Log.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>

#include <fstream>

namespace wrasse::dds {
namespace {

namespace fast = eprosima::fastdds::dds;
using namespace std::chrono_literals;
using Encoded = std::vector<std::byte>;

/// A loss is made good only while it is among this many newest messages, so that nothing waits for an old one.
constexpr int repairable = 8;
/// How soon a reader learns of a loss.
constexpr Time repair_period = 10ms;
constexpr Time announcement_period = 500ms;
/// After this silence a participant is forgotten, and nothing more is sent to it.
constexpr Time lease = 5s;
/// Fast DDS does not authenticate twice, so a participant that has forgotten one that remembers it is shut out for
/// good.
constexpr Time secure_lease = 1h;

eprosima::fastrtps::Duration_t duration_of(Time time) { return {static_cast<long double>(to_seconds(time))}; }

/// Any type, as the bytes that it is on the wire.
class OpaqueType final : public fast::TopicDataType {
public:
    explicit OpaqueType(const std::string& name) {
        setName(name.c_str());
        m_typeSize = 4;
        auto_fill_type_object(false);
        auto_fill_type_information(false);
    }

    bool serialize(void* data, rtps::SerializedPayload_t* payload) override {
        const Encoded& bytes = *static_cast<Encoded*>(data);
        payload->encapsulation = CDR_LE;
        payload->length = bytes.size();
        std::memcpy(payload->data, bytes.data(), bytes.size());
        return true;
    }
    bool deserialize(rtps::SerializedPayload_t* payload, void* data) override {
        const auto bytes = std::as_bytes(std::span{payload->data, payload->length});
        static_cast<Encoded*>(data)->assign(bytes.begin(), bytes.end());
        return true;
    }
    std::function<std::uint32_t()> getSerializedSizeProvider(void* data) override {
        return [data] { return static_cast<Encoded*>(data)->size(); };
    }
    void* createData() override { return new Encoded; }
    void deleteData(void* data) override { delete static_cast<Encoded*>(data); }
    bool getKey(void* /*data*/, rtps::InstanceHandle_t* /*key*/, bool /*md5*/) override { return false; }
};

/// Fast DDS gives the cause of a failure only to its log, which is otherwise kept quiet.
template <class Create>
auto created(const std::string& what, Create create) {
    struct Listener final : fast::LogConsumer {
        void Consume(const fast::Log::Entry& entry) override {
            if (cause.empty()) cause = entry.message.substr(0, entry.message.rfind(" (./"));
        }
        std::string cause;
    };
    static std::mutex mutex;
    const std::scoped_lock lock{mutex};
    auto listener = std::make_unique<Listener>();
    const std::string& heard = listener->cause;
    fast::Log::ClearConsumers();
    fast::Log::RegisterConsumer(std::move(listener));
    auto* entity = create();
    if (entity == nullptr) fast::Log::Flush();
    const std::string cause = entity == nullptr ? heard : "";
    fast::Log::ClearConsumers();
    if (entity == nullptr) throw std::runtime_error{fmt::format("DDS cannot {}: {}", what, cause)};
    return entity;
}

void secure(fast::DomainParticipantQos& qos, const Membership& membership) {
    const auto file = [&](const std::string& name) {
        const std::string path = membership.security / name;
        if (!std::ifstream{path}) {
            throw std::runtime_error{fmt::format("cannot read {}; make it with `wrasse certify {} {}`", path,
                                                 membership.security.string(), membership.name)};
        }
        return "file://" + path;
    };
    qos.wire_protocol().builtin.discovery_config.leaseDuration = duration_of(secure_lease);
    const std::string authentication = "dds.sec.auth.builtin.PKI-DH.";
    const std::string access = "dds.sec.access.builtin.Access-Permissions.";
    qos.properties().properties() = {
        {"dds.sec.auth.plugin", "builtin.PKI-DH"},
        {authentication + "identity_ca", file("authority.pem")},
        {authentication + "identity_certificate", file(membership.name + "/certificate.pem")},
        {authentication + "private_key", file(membership.name + "/key.pem")},
        {"dds.sec.access.plugin", "builtin.Access-Permissions"},
        {access + "permissions_ca", file("authority.pem")},
        {access + "governance", file("governance.p7s")},
        {access + "permissions", file(membership.name + "/permissions.p7s")},
        {"dds.sec.crypto.plugin", "builtin.AES-GCM-GMAC"}};
}

template <class Qos>
Qos qos_of(const Topic& topic, int depth) {
    Qos qos;
    qos.reliability().kind = topic.is_reliable ? fast::RELIABLE_RELIABILITY_QOS : fast::BEST_EFFORT_RELIABILITY_QOS;
    qos.durability().kind = fast::VOLATILE_DURABILITY_QOS;
    qos.history().depth = depth;
    qos.endpoint().history_memory_policy = rtps::DYNAMIC_REUSABLE_MEMORY_MODE;
    qos.data_sharing().off();
    return qos;
}

}  // namespace

class Participant final : fast::DomainParticipantListener {
public:
    explicit Participant(const Membership& membership)
        : network{std::make_shared<PeerNetwork>(membership.peers, membership.domain)} {
        fast::DomainParticipantQos qos;
        qos.name(membership.name);
        qos.transport().use_builtin_transports = false;
        qos.transport().user_transports = {network};
        qos.allocation().send_buffers.dynamic = true;
        auto& builtin = qos.wire_protocol().builtin;
        builtin.initialPeersList.push_back(every_peer());
        builtin.discovery_config.leaseDuration = duration_of(lease);
        builtin.discovery_config.leaseDuration_announcementperiod = duration_of(announcement_period);
        if (!membership.security.empty()) secure(qos, membership);
        // Fast DDS 2.9 miscounts a handshake's bytes, and so fails if the handshake is longer than the datagrams of the
        // first participant to use its pool of buffers. One without peers has long datagrams.
        std::unique_ptr<Participant> first;
        if (!membership.security.empty() && network->maxMessageSize == PeerNetwork::frame_bytes) {
            first =
                std::make_unique<Participant>(Membership{membership.domain, {}, membership.name, membership.security});
        }
        entity_ = created(fmt::format("join the domain {}", membership.domain), [&] {
            return factory().create_participant(membership.domain, qos, this, fast::StatusMask::none());
        });
        publisher = entity_->create_publisher({});
        subscriber = entity_->create_subscriber({});
    }
    ~Participant() override {
        entity_->delete_contained_entities();
        factory().delete_participant(entity_);
    }

    fast::Topic* find(const Topic& topic) {
        const std::scoped_lock lock{mutex_};
        fast::Topic*& known = topics_[topic.name];
        if (known == nullptr) {
            if (entity_->find_type(topic.type).empty())
                entity_->register_type(fast::TypeSupport{new OpaqueType{topic.type}});
            known = created("name " + topic.name, [&] { return entity_->create_topic(topic.name, topic.type, {}); });
        } else if (known->get_type_name() != topic.type) {
            throw std::runtime_error{fmt::format("the topic {} cannot carry both {} and {}", topic.name,
                                                 known->get_type_name(), topic.type)};
        }
        return known;
    }

    std::shared_ptr<PeerNetwork> network;
    /// Apart from the readers, because an acknowledgement waits for any writer that is busy with an image.
    const LocatorList acknowledgements = network->open_port();
    fast::Publisher* publisher = nullptr;
    fast::Subscriber* subscriber = nullptr;
    std::atomic<std::size_t> refusals = 0;

private:
    static fast::DomainParticipantFactory& factory() { return *fast::DomainParticipantFactory::get_instance(); }

    void onParticipantAuthentication(fast::DomainParticipant* /*self*/,
                                     rtps::ParticipantAuthenticationInfo&& info) override {
        if (info.status == rtps::ParticipantAuthenticationInfo::UNAUTHORIZED_PARTICIPANT) ++refusals;
    }

    fast::DomainParticipant* entity_ = nullptr;
    std::mutex mutex_;
    std::map<std::string, fast::Topic*> topics_;
};

std::shared_ptr<Participant> join(const Membership& membership) {
    static std::mutex mutex;
    static std::map<Membership, std::weak_ptr<Participant>> joined;
    const std::scoped_lock lock{mutex};
    std::shared_ptr<Participant> participant = joined[membership].lock();
    if (!participant) joined[membership] = participant = std::make_shared<Participant>(membership);
    return participant;
}

std::vector<std::string> unreachable_peers(const Participant& participant) {
    return participant.network->peers.unreachable();
}

std::size_t refusals(const Participant& participant) { return participant.refusals; }

struct Writer::Entity final : fast::DataWriterListener {
    void on_publication_matched(fast::DataWriter* /*source*/, const fast::PublicationMatchedStatus& status) override {
        const rtps::GUID_t reader = rtps::iHandle2GUID(status.last_subscription_handle);
        const std::scoped_lock lock{mutex};
        if (status.current_count_change > 0) readers.insert(reader);
        if (status.current_count_change < 0) readers.erase(reader);
    }

    std::shared_ptr<Participant> participant;
    std::mutex mutex;
    std::set<rtps::GUID_t> readers;
    fast::DataWriter* writer = nullptr;
};

Writer::Writer(std::shared_ptr<Participant> participant, const Topic& topic) : entity_{std::make_unique<Entity>()} {
    entity_->participant = std::move(participant);
    auto qos = qos_of<fast::DataWriterQos>(topic, repairable);
    qos.reliable_writer_qos().times.heartbeatPeriod = duration_of(repair_period);
    qos.reliable_writer_qos().times.nackResponseDelay = duration_of(1ms);
    qos.endpoint().unicast_locator_list = entity_->participant->acknowledgements;
    fast::Topic* named = entity_->participant->find(topic);
    entity_->writer = created("write " + topic.name, [&] {
        return entity_->participant->publisher->create_datawriter(named, qos, entity_.get());
    });
}

Writer::~Writer() { entity_->participant->publisher->delete_datawriter(entity_->writer); }

void Writer::write(const Encoded& bytes) { entity_->writer->write(const_cast<Encoded*>(&bytes)); }

bool Writer::flush(Time patience) {
    return entity_->writer->wait_for_acknowledgments(duration_of(patience)) == ReturnCode_t::RETCODE_OK;
}

bool Writer::has_only_live_readers() const {
    const std::scoped_lock lock{entity_->mutex};
    return std::ranges::all_of(entity_->readers, [this](const rtps::GUID_t& reader) {
        return entity_->participant->network->attendance.is_present(reader.guidPrefix);
    });
}

int Writer::readers() const {
    const std::scoped_lock lock{entity_->mutex};
    return static_cast<int>(entity_->readers.size());
}

struct Reader::Entity final : fast::DataReaderListener {
    void on_data_available(fast::DataReader* source) override {
        fast::SampleInfo info;
        for (Encoded bytes; source->take_next_sample(&bytes, &info) == ReturnCode_t::RETCODE_OK;) {
            if (!info.valid_data) continue;
            const std::string_view writer{reinterpret_cast<const char*>(&info.sample_identity.writer_guid()),
                                          sizeof(rtps::GUID_t)};
            take(
                {std::exchange(bytes, {}), std::hash<std::string_view>{}(writer), Time{info.source_timestamp.to_ns()}});
        }
    }
    void on_requested_incompatible_qos(fast::DataReader* /*source*/,
                                       const fast::RequestedIncompatibleQosStatus& status) override {
        incompatible = static_cast<int>(status.total_count);
    }

    std::shared_ptr<Participant> participant;
    std::function<void(Sample)> take;
    std::atomic<int> incompatible = 0;
    fast::DataReader* reader = nullptr;
};

Reader::Reader(std::shared_ptr<Participant> participant, const Topic& topic, std::function<void(Sample)> take)
    : entity_{std::make_unique<Entity>()} {
    entity_->participant = std::move(participant);
    entity_->take = std::move(take);
    // The history holds only what waits for a repair.
    auto qos = qos_of<fast::DataReaderQos>(topic, 8 * repairable);
    qos.reliable_reader_qos().times.heartbeatResponseDelay = duration_of(1ms);
    qos.endpoint().unicast_locator_list = entity_->participant->network->open_port();
    fast::Topic* named = entity_->participant->find(topic);
    entity_->reader = created("read " + topic.name, [&] {
        return entity_->participant->subscriber->create_datareader(named, qos, entity_.get());
    });
}

Reader::~Reader() { entity_->participant->subscriber->delete_datareader(entity_->reader); }

int Reader::incompatible_writers() const { return entity_->incompatible; }

}  // namespace wrasse::dds
