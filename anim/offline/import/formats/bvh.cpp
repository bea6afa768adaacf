#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "import/formats/formats.h"
#include "import/formats/repair.h"
#include "import/text.h"
#include "sinew/error.h"

// Assimp takes only the commonest layout of channels and one spelling of the header, and does not check the rows.
// A BVH file has no mesh, so all of it is read here.
namespace sinew {
namespace {

struct BvhChannel {
    enum Kind { position, rotation, scale };

    Kind kind = position;
    int axis = 0;
};

class BvhReader {
public:
    BvhReader(std::string_view text, SourceRig& rig) : text_(text), rest_(text), rig_(rig) {}

    void read() {
        if (keyword() != "hierarchy") fail("it does not start with HIERARCHY, so it is not a BVH file");
        read_hierarchy();
        expect("frames");
        const double frames = number();
        expect("frame");
        expect("time");
        const double frame_time = number();
        const std::size_t rows = count_rows(frames);
        if (rows > 0) read_motion(rows, frame_time);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        const std::string_view before = text_.substr(0, rest_.data() - text_.data());
        const auto breaks = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
        throw Error(fmt::format("line {}: {}", breaks + 1, cause));
    }

    /// A brace is a word by itself, and a colon is passed over.
    std::string_view word() {
        std::string_view taken = take_word(rest_, " \t\r\n:");
        if (taken.empty()) throw Error("it is cut short: it ends before its motion");
        const std::size_t length = std::max<std::size_t>(std::min(taken.find_first_of("{}"), taken.size()), 1);
        rest_ = text_.substr(taken.data() + length - text_.data());
        return taken.substr(0, length);
    }

    std::string keyword() { return lower_case(word()); }

    void expect(std::string_view wanted) {
        const std::string_view found = word();
        if (lower_case(found) != wanted) fail(fmt::format(R"("{}" stands where "{}" belongs)", found, wanted));
    }

    double number_of(std::string_view digits) const {
        const std::optional<double> value = to_number(digits);
        if (!value) fail(fmt::format("\"{}\" is not a number", digits.substr(0, 40)));
        return *value;
    }

    double number() { return number_of(word()); }

    /// The rest of the line, up to a brace: names may hold spaces.
    std::string name() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        const std::string_view line = rest_.substr(0, rest_.find_first_of("{\r\n"));
        rest_.remove_prefix(line.size());
        return std::string(line.substr(0, line.find_last_not_of(" \t") + 1));
    }

    void read_channels(std::vector<BvhChannel>& channels) {
        constexpr std::array<std::string_view, 3> kinds{"position", "rotation", "scale"};
        const double count = number();
        for (int index = 0; index < count; ++index) {
            const std::string channel = keyword();
            const auto kind = std::ranges::find(kinds, channel.substr(1));
            if (kind == kinds.end() || channel[0] < 'x' || channel[0] > 'z')
                fail(fmt::format("\"{}\" is not a channel", channel));
            channels.push_back({static_cast<BvhChannel::Kind>(kind - kinds.begin()), channel[0] - 'x'});
            ++width_;
        }
    }

    void read_hierarchy() {
        int open = -1;
        for (std::string next = keyword(); open >= 0 || next != "motion"; next = keyword()) {
            if (next == "root" || next == "joint" || (next == "end" && open >= 0)) {
                const std::string own = name();
                rig_.nodes.push_back({.name = next == "end" ? "EndSite_" + rig_.nodes[open].name : own,
                                      .parent = open,
                                      .is_bone = true});
                joints_.push_back({.is_end = next == "end"});
                open = static_cast<int>(rig_.nodes.size()) - 1;
                expect("{");
            } else if (open >= 0 && next == "offset") {
                for (int axis = 0; axis < 3; ++axis)
                    rig_.nodes[open].rest.translation[axis] = static_cast<float>(number());
            } else if (open >= 0 && next == "channels") {
                read_channels(joints_[open].channels);
                column_order_.push_back(open);
            } else if (open >= 0 && next == "}") {
                open = rig_.nodes[open].parent;
            } else {
                fail(fmt::format("\"{}\" does not belong in the hierarchy", next.substr(0, 40)));
            }
        }
    }

    /// Some exporters wrap a frame over several lines, so only the total can be checked there.
    std::size_t count_rows(double stated) {
        const std::string_view motion = rest_;
        std::size_t rows = 0;
        std::size_t values = 0;
        std::string_view first_misfit;
        std::size_t misfit_count = 0;
        for (std::string_view lines = motion, line; !(line = take_word(lines, "\r\n")).empty();) {
            std::size_t count = 0;
            for (std::string_view words = line; !take_word(words, " \t").empty();) ++count;
            if (count > 0 && count != width_ && misfit_count == 0) first_misfit = line, misfit_count = count;
            rows += count > 0 ? 1 : 0;
            values += count;
        }
        const auto real = [](std::size_t count) { return static_cast<double>(count); };
        if (width_ == 0 && values == 0) return 0;
        if (misfit_count > 0 && real(rows) != stated && width_ > 0 && real(values) == stated * real(width_))
            return values / width_;
        if (misfit_count > 0) {
            rest_ = first_misfit;
            fail(fmt::format("the row has {}, but the header lists {}", counted(misfit_count, "value"),
                             counted(width_, "channel")));
        }
        if (real(rows) < stated) {
            throw Error(fmt::format("it is cut short: its header says {:g} frames, and it has {}", stated, rows));
        }
        if (real(rows) > stated) {
            rig_.report(Severity::warning,
                        fmt::format("its header says {:g} frames, but it has {}, which all play", stated, rows));
        }
        return rows;
    }

    Transform read_transform(int node) {
        Transform local = rig_.nodes[node].rest;
        for (const auto [kind, axis] : joints_[node].channels) {
            const auto value = static_cast<float>(number_of(take_word(rest_)));
            if (kind == BvhChannel::position) local.translation[axis] = value;
            if (kind == BvhChannel::rotation)
                local.rotation *= glm::angleAxis(glm::radians(value), glm::mat3(1.0f)[axis]);
            if (kind == BvhChannel::scale) local.scale[axis] = value;
        }
        return local;
    }

    void read_motion(std::size_t rows, double frame_time) {
        SourceClip& clip = rig_.clips.emplace_back(SourceClip{"Motion"});
        clip.frame_rate = usable_frame_rate(1.0 / frame_time, clip.name, rig_);
        clip.duration = static_cast<double>(rows - 1) / clip.frame_rate;
        clip.refusal = clip_refusal(clip.duration, rows, joints_.size());
        if (!clip.refusal.empty()) return;

        std::vector<TransformTracks> tracks(joints_.size());
        for (std::size_t row = 0; row < rows; ++row) {
            const double time = static_cast<double>(row) / clip.frame_rate;
            for (const int node : column_order_) {
                const Transform local = read_transform(node);
                const auto has = [&](BvhChannel::Kind kind) {
                    return std::ranges::count(joints_[node].channels, kind, &BvhChannel::kind) > 0;
                };
                if (has(BvhChannel::position)) tracks[node].translation.add(time, local.translation);
                if (has(BvhChannel::rotation)) tracks[node].rotation.add(time, local.rotation);
                if (has(BvhChannel::scale)) tracks[node].scale.add(time, local.scale);
            }
        }
        for (int node = 0; node < std::ssize(joints_); ++node) {
            if (!joints_[node].is_end) clip.nodes.push_back({node, std::move(tracks[node])});
        }
    }

    struct Joint {
        std::vector<BvhChannel> channels;
        bool is_end = false;
    };

    std::string_view text_;
    std::string_view rest_;
    SourceRig& rig_;
    std::vector<Joint> joints_;      ///< By node.
    std::vector<int> column_order_;  ///< The nodes that have channels, as a row lists them.
    std::size_t width_ = 0;
};

}  // namespace

FileSpace read_bvh(std::string_view bytes, SourceRig& rig) {
    const std::string text = to_text(bytes);
    // Old tools pad a file with zeros, or end it with DOS's Ctrl+Z.
    const std::size_t end = text.find_last_not_of(std::string_view("\0\x1a", 2)) + 1;
    BvhReader(std::string_view(text).substr(0, end), rig).read();
    return {.unit = std::nullopt};
}

}  // namespace sinew
