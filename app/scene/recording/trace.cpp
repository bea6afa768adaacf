#include "app/scene/recording/trace.h"

#include <cerrno>
#include <cmath>
#include <cstring>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/scene/recording/frame_log.h"
#include "app/scene/scene.h"
#include "sinew/ground.h"

namespace sinew {
namespace {

/// Builds one line. A trace has thousands of numbers a second, so no tree is made.
class JsonLine {
public:
    std::string text;

    void open(char bracket) {
        separate();
        text += bracket;
    }

    void string(std::string_view value) {
        separate();
        text += nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }

    JsonLine& key(std::string_view name) {
        string(name);
        text += ": ";
        return *this;
    }

    template <class Number>
    void number(Number value) {
        separate();
        if (std::isfinite(value)) {
            text += fmt::format("{}", value);
        } else {
            text += "null";
        }
    }

    void point(const glm::vec3& value) {
        open('[');
        for (int axis = 0; axis < 3; ++axis) number(value[axis]);
        text += ']';
    }

private:
    void separate() {
        if (!text.empty() && text.back() != '{' && text.back() != '[' && text.back() != ' ') text += ", ";
    }
};

}  // namespace

std::string trace_line(const Scene& scene) {
    const Actor& actor = scene.actors().front();
    const GaitView gait = inspect_gait(actor.instance);
    glm::vec3 root = actor.position();
    root.y = scene.ground() ? scene.ground()->below(root).height : 0.0f;

    JsonLine line;
    line.open('{');
    line.key("time").number(std::round(scene.time() * 1e9) / 1e9);  // Sixty steps of 1/60 then read 1.
    line.key("state").string(actor.instance.state());
    line.key("weights").open('{');
    for (const ClipWeight& playing : base_weights(actor)) line.key(playing.clip).number(playing.weight);
    line.text += '}';
    line.key("phase").number(gait.phase);
    line.key("period").number(gait.period);
    line.key("root").point(root);
    line.key("heading").number(actor.placement().heading);

    line.key("contacts").open('[');
    for (const Leg& leg : actor.description().body.legs) line.number(actor.contact(leg));
    line.text += ']';

    const Skeleton& skeleton = actor.description().skeleton;
    line.key("joints").open('{');
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (!skeleton.hidden[joint]) line.key(skeleton.names[joint]).point(actor.joint_position(joint));
    }
    line.text += '}';

    line.key("events").open('[');
    for (const Event& event : actor.instance.events()) line.string(actor.instance.character().name(event.id));
    return line.text + "]}\n";
}

TraceFile::TraceFile(std::filesystem::path path, const std::filesystem::path& draft)
    : path_(std::move(path)), file_(draft.empty() ? path_ : draft, std::ios::binary) {
    if (!file_) fail();
}

void TraceFile::write(const Scene& scene) {
    if (!(file_ << trace_line(scene))) fail();
}

void TraceFile::flush() {
    if (!file_.flush()) fail();
}

void TraceFile::fail() const {
    const char* cause = std::strerror(errno);
    throw MachineError(fmt::format("{}: cannot write the trace: {}", path_.string(), cause));
}

}  // namespace sinew
