#include "anim/platform/helper_process.h"

#include <cstdint>
#include <cstdlib>

namespace sinew {
namespace {

using End = HelperReply::End;

/// Comes before each request and each reply.
struct MessageHeader {
    std::uint64_t end = 0;
    std::uint64_t size = 0;
};

bool send_message(End end, std::string_view message, const auto& write) {
    const MessageHeader header{static_cast<std::uint64_t>(end), message.size()};
    return write(std::as_bytes(std::span(&header, 1))) && write(std::as_bytes(std::span(message)));
}

}  // namespace

HelperReply HelperProcess::ask(std::string_view request, const HelperLimits& limits) {
    asked_at_ = std::chrono::steady_clock::now();
    seconds_before_ = process_.processor_seconds();
    if (!send_message(End::returned, request, [this](auto bytes) { return process_.write(bytes); })) return crashed();
    MessageHeader header;
    if (auto failure = receive(std::as_writable_bytes(std::span(&header, 1)), limits)) return *failure;
    HelperReply reply{static_cast<End>(header.end), std::string(header.size, '\0')};
    if (auto failure = receive(std::as_writable_bytes(std::span(reply.output)), limits)) return *failure;
    return reply;
}

std::optional<HelperReply> HelperProcess::receive(std::span<std::byte> bytes, const HelperLimits& limits) {
    constexpr int patience_ms = 20;
    while (!bytes.empty()) {
        const std::optional<std::size_t> count = process_.read(bytes, patience_ms);
        if (!count) return crashed();
        bytes = bytes.subspan(*count);
        if (const std::optional<End> end = *count == 0 ? limit_passed(limits) : std::nullopt) return HelperReply{*end};
    }
    return std::nullopt;
}

std::optional<End> HelperProcess::limit_passed(const HelperLimits& limits) const {
    constexpr double clock_allowance = 6.0;  // A busy machine must not look like a hang.
    if (limits.cancel != nullptr && limits.cancel->load()) return End::cancelled;
    if (process_.resident_bytes() > limits.bytes) return End::out_of_memory;
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - asked_at_;
    if (process_.processor_seconds() - seconds_before_ > limits.seconds) return End::timed_out;
    if (waited.count() > clock_allowance * limits.seconds) return End::timed_out;
    return std::nullopt;
}

HelperReply HelperProcess::crashed() {
    const std::string cause = process_.kill().crash;
    return {End::crashed, cause.empty() ? "it exited early" : cause};
}

void serve_requests(const std::function<std::string(std::string_view request)>& answer) {
    parent::follow();
    for (MessageHeader header; parent::read(std::as_writable_bytes(std::span(&header, 1)));) {
        std::string request(header.size, '\0');
        if (!parent::read(std::as_writable_bytes(std::span(request)))) break;
        HelperReply reply;
        try {
            reply.output = answer(request);
        } catch (const std::bad_alloc&) {
            reply.end = End::out_of_memory;
        } catch (const std::exception& error) {
            reply = {End::threw, error.what()};
        }
        if (!send_message(reply.end, reply.output, parent::write)) break;
    }
    std::_Exit(0);
}

}  // namespace sinew
