#include <algorithm>

#include "analysis/body/name_hints.h"
#include "analysis/body/skin_influence.h"
#include "analysis/clip_source.h"
#include "analysis/secondary/parts.h"
#include "import/text.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// For a figure 1.75 m tall, in `ChainSpec`'s units.
struct Fabric {
    std::string_view words;      ///< Each is a whole word of a joint's name.
    std::string_view fragments;  ///< Each is any part of one.
    float stiffness;
    float weight;  ///< Of the Earth's gravity.
    float drag;
    float damping;
    bool swings_alone;  ///< One joint is enough. A lone "Hair" carries the whole head of it.
};

// The first that matches wins, so a ponytail is hair.
constexpr std::array fabrics{
    Fabric{"pony plait", "ponytail pigtail twintail braid", 0.11f, 1.0f, 0.012f, 0.22f, true},
    Fabric{"hair kami", "hair 髪", 0.11f, 1.0f, 0.012f, 0.22f, false},
    Fabric{"", "skirt dress apron loincloth スカート", 0.3f, 0.35f, 0.01f, 0.2f, false},
    Fabric{"cape coat robe sash cloth", "cloak scarf mantle マント", 0.05f, 1.0f, 0.025f, 0.12f, false},
    Fabric{"", "ribbon tassel earring リボン", 0.1f, 0.6f, 0.015f, 0.1f, true},
    Fabric{"tail", "尻尾", 0.7f, 0.1f, 0.01f, 0.16f, false},
    Fabric{"ear ears", "antenna 耳", 0.9f, 0.0f, 0.0f, 0.2f, true},
};
/// For what is too short to hang, and for what has no name to go by.
constexpr Fabric springy{"", "", 0.7f, 0.1f, 0.005f, 0.2f, false};

constexpr std::string_view rigid_words =
    "weapon sword shield bow gun staff spear quiver wing wings tongue jaw eye lip brow lid cheek nose horn teeth prop "
    "bag backpack";
constexpr float shortest_hanging = 0.09f;  // Of the height.
constexpr float shortest_nameless = 0.12f;
constexpr float earth_push = 9.81f / 60.0f;

const Fabric* fabric_named(const std::string& name) {
    const std::vector<std::string> words = words_of(name);
    const std::string lower = lower_case(name);
    for (const Fabric& fabric : fabrics) {
        if (has_word(words, fabric.words)) return &fabric;
        for (std::string_view rest = fabric.fragments; !rest.empty();) {
            if (lower.find(take_word(rest)) != std::string::npos) return &fabric;
        }
    }
    return nullptr;
}

class ChainFinder {
public:
    ChainFinder(const Analysis& analysis, std::span<const Affine> rest)
        : analysis_(analysis),
          rig_(*analysis.rig),
          skeleton_(analysis.skeleton),
          rest_(rest),
          is_body_(rest.size()),
          children_(rest.size()) {
        mark_body();
        std::vector<bool> moves_skin = rig_.has_skin;
        for (int joint = skeleton_.joint_count() - 1; joint >= 0; --joint) {
            const int parent = skeleton_.parents[joint];
            if (parent == no_joint || !moves_skin[joint]) continue;
            moves_skin[parent] = true;
            if (rig_.is_bone[joint] && !is_body_[joint]) children_[parent].insert(children_[parent].begin(), joint);
        }
    }

    std::vector<ChainSpec> find() && {
        if (analysis_.model->meshes.empty()) return {};
        for (int joint = 0; joint < skeleton_.joint_count(); ++joint) {
            if (is_body_[joint] && skeleton_.is_under(joint, rig_.body.hips)) follow_children(joint, nullptr);
        }
        return std::move(chains_);
    }

private:
    void mark_body() {
        const BodyMap& body = rig_.body;
        const auto mark = [this](std::initializer_list<int> joints, std::span<const int> more = {}) {
            for (const std::span<const int> list : {std::span<const int>(joints), more}) {
                for (int joint : list) {
                    for (; joint != no_joint; joint = skeleton_.parents[joint]) is_body_[joint] = true;
                }
            }
        };
        mark({body.hips}, body.spine);
        mark({body.head}, body.neck);
        for (const Leg& leg : body.legs) mark({leg.hip, leg.knee, leg.ankle}, leg.toes);
        for (const Arm& arm : body.arms) {
            mark({arm.shoulder, arm.elbow, arm.wrist});
            for (const std::vector<int>& finger : arm.fingers) mark({}, finger);
        }
    }

    /// Each run of joints with no fork is a chain. A fork holds still, as its branches pull different ways.
    void follow_children(int parent, const Fabric* inherited) {
        for (const int top : children_[parent]) {
            std::vector<int> run{top};
            while (children_[run.back()].size() == 1) run.push_back(children_[run.back()][0]);
            if (std::ranges::any_of(run, [this](int joint) { return is_rigid(joint); })) continue;
            const Fabric* fabric = inherited;
            const auto named =
                std::ranges::find_if(run, [this](int joint) { return fabric_named(skeleton_.names[joint]); });
            if (named != run.end()) fabric = fabric_named(skeleton_.names[*named]);
            if (!inherited && named != run.end()) run.erase(run.begin(), named);

            const bool has_fellows = std::ranges::count_if(children_[parent], [&](int other) {
                                         return inherited || fabric_named(skeleton_.names[other]) == fabric;
                                     }) > 2;
            follow_children(run.back(), fabric);
            if (!children_[run.back()].empty() && run.size() < 3) continue;
            if (fabric ? run.size() > 1 || fabric->swings_alone || has_fellows : dangles(run, parent))
                add(run, fabric ? *fabric : springy);
        }
    }

    [[nodiscard]] bool is_rigid(int joint) const {
        const std::string& name = skeleton_.names[joint];
        const JointHint hint = joint_hint(name);
        return hint.is_control || hint.part == BodyPart::twist ||
               (has_word(words_of(name), rigid_words) && !fabric_named(name));
    }

    /// A long chain with no telling name, which hangs from a person's trunk or head and is no limb.
    [[nodiscard]] bool dangles(std::span<const int> run, int parent) const {
        const BodyMap& body = rig_.body;
        const bool is_on_trunk = parent == body.hips || parent == body.head ||
                                 std::ranges::count(body.spine, parent) + std::ranges::count(body.neck, parent) > 0;
        const auto is_limb = [this](int joint) {
            const JointHint hint = joint_hint(skeleton_.names[joint]);
            return hint.is_arm() || hint.is_leg();
        };
        const glm::vec3 span = end_of(run.back()) - rest_[run[0]].translation();
        return rig_.is_humanoid && body.arms.size() == 2 && is_on_trunk && run.size() > 2 &&
               std::ranges::none_of(run, is_limb) && glm::length(span) > shortest_nameless * body.height &&
               span.y < 0.3f * glm::length(span) && std::abs(span.x) < 0.7f * glm::length(span);
    }

    [[nodiscard]] glm::vec3 end_of(int joint) const { return transform_point(rest_[joint], rig_.skin_ends[joint]); }

    /// Then it would never swing.
    [[nodiscard]] bool is_always_animated(std::span<const int> run) const {
        return std::ranges::all_of(analysis_.clips, [&](const AnalysedClip& clip) {
            return !clip.is_retargeted && !clip.is_borrowed && clip.source_index >= 0 &&
                   std::ranges::any_of(run, [&](int joint) { return is_animated(*clip.source->raw, joint); });
        });
    }

    void add(std::span<const int> run, const Fabric& named) {
        if (is_always_animated(run)) return;
        const float height = rig_.body.height;
        ChainSpec chain{.most_bend = 20.0f, .radius = 0.012f * height, .whole_bones = true};
        for (const int joint : run) chain.joints.push_back(skeleton_.names[joint]);
        const glm::vec3 last = rest_[run.back()].translation();
        const glm::vec3 tip = end_of(run.back()) - last;
        if (children_[run.back()].empty() && glm::length(tip) > 0.01f * height) chain.tip = tip;
        if (run.size() == 1 && !chain.tip) return;

        float length = glm::length(chain.tip.value_or(glm::vec3(0.0f)));
        for (std::size_t index = 1; index < run.size(); ++index)
            length += glm::distance(rest_[run[index]].translation(), rest_[run[index - 1]].translation());
        const Fabric& fabric =
            length < shortest_hanging * height && named.stiffness < springy.stiffness ? springy : named;
        const float size = height / 1.75f;
        chain.stiffness = size * fabric.stiffness;
        chain.gravity = -size * fabric.weight * earth_push * up_axis;
        chain.drag = fabric.drag;
        chain.damping = fabric.damping;
        chains_.push_back(std::move(chain));
    }

    const Analysis& analysis_;
    const AnalysedRig& rig_;
    const Skeleton& skeleton_;
    std::span<const Affine> rest_;
    std::vector<bool> is_body_;               ///< In the body map, or above a joint that is.
    std::vector<std::vector<int>> children_;  ///< The other bones that move some skin.
    std::vector<ChainSpec> chains_;
};

}  // namespace

std::vector<ChainSpec> find_chains(const Analysis& analysis, std::span<const Affine> rest) {
    return ChainFinder(analysis, rest).find();
}

}  // namespace sinew
