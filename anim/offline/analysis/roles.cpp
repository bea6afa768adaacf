#include "analysis/roles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "analysis/analysis.h"
#include "analysis/body/name_hints.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

enum class Pace { walk, run, crouch };

struct GaitRole {
    std::string_view name;
    Pace pace;
    float degrees;  ///< Of travel; positive is to the left.
};

constexpr std::array gait_roles{
    GaitRole{"walk", Pace::walk, 0.0f},
    GaitRole{"run", Pace::run, 0.0f},
    GaitRole{"walk_back", Pace::walk, 180.0f},
    GaitRole{"strafe_left", Pace::walk, 90.0f},
    GaitRole{"strafe_right", Pace::walk, -90.0f},
    GaitRole{"walk_forward_left", Pace::walk, 45.0f},
    GaitRole{"walk_forward_right", Pace::walk, -45.0f},
    GaitRole{"walk_back_left", Pace::walk, 135.0f},
    GaitRole{"walk_back_right", Pace::walk, -135.0f},
    GaitRole{"run_back", Pace::run, 180.0f},
    GaitRole{"run_left", Pace::run, 90.0f},
    GaitRole{"run_right", Pace::run, -90.0f},
    GaitRole{"crouch_walk", Pace::crouch, 0.0f},
};
constexpr GaitRole jog_role{"jog", Pace::run, 0.0f};

constexpr std::string_view walk_words =
    "walk walking walks walkcycle walkforward stroll caminar marche gehen 走 走路 行走 歩き";
constexpr std::string_view run_words =
    "run running runs runcycle runforward gallop correr course rennen 跑 跑步 奔跑 走り";
constexpr std::string_view jog_words = "jog jogging trot";
constexpr std::string_view sprint_words = "sprint sprinting";
constexpr std::string_view idle_words = "idle idling idles 待机 待機";
constexpr std::string_view stand_words = "stand standing survey wait waiting breathe breathing";
constexpr std::string_view crouch_words = "crouch crouching crouched sneak sneaking duck";
constexpr std::string_view jump_words = "jump jumping";
constexpr std::string_view aim_words = "aim aiming";
constexpr std::string_view back_words = "back backward backwards bwd reverse";
constexpr std::string_view side_words = "strafe strafing left right side sideways";
constexpr std::string_view pose_words = "tpose apose pose bind bindpose static";
constexpr std::string_view other_action_words =
    "jump jumping fall falling swim swimming crawl crawling climb climbing stairs ladder roll dodge attack punch kick "
    "hit death die dying dance dancing sit sitting lie push pull turn turning wave waving cheer clapping up";
constexpr std::string_view filler_words =
    "loop looping cycle fwd forward forwards front anim animation action clip take in place inplace ip rm root motion "
    "normal neutral default standard basic base unarmed max fbx mm mf";

/// A candidate with its name read.
struct Entry {
    const RoleCandidate& clip;
    std::vector<std::string> words;
    std::vector<std::string> telling_words;  ///< Without fillers, numbers and what every clip's name has.

    [[nodiscard]] bool says(std::string_view choices) const { return has_word(words, choices); }
    [[nodiscard]] bool says_run() const { return says(run_words) || says(jog_words) || says(sprint_words); }

    /// Grows with each word that a role does not account for: "Walk_Formal" is a worse walk than "Walk".
    [[nodiscard]] float strangeness(std::initializer_list<std::string_view> expected) const {
        return 0.6f *
               static_cast<float>(std::count_if(telling_words.begin(), telling_words.end(), [&](const auto& word) {
                   return std::none_of(expected.begin(), expected.end(),
                                       [&](auto choices) { return is_one_of(word, choices); });
               }));
    }
};

std::vector<Entry> read_names(const std::vector<RoleCandidate>& candidates) {
    std::vector<Entry> entries;
    entries.reserve(candidates.size());
    for (const RoleCandidate& candidate : candidates) entries.push_back({candidate, words_of(candidate.name)});
    for (Entry& entry : entries) {
        for (const std::string& word : entry.words) {
            const bool is_everywhere =
                std::all_of(entries.begin(), entries.end(), [&word](const Entry& other) { return other.says(word); });
            const bool is_number = word[0] >= '0' && word[0] <= '9';
            if (word.size() > 1 && !is_number && !is_everywhere && !is_one_of(word, filler_words))
                entry.telling_words.push_back(word);
        }
    }
    return entries;
}

/// Lower is better; nothing rules the clip out.
using Cost = std::optional<float>;

Pace pace_of(const Entry& entry) {
    const Posture& posture = entry.clip.posture;
    if (entry.says(crouch_words)) return Pace::crouch;
    if (entry.says_run()) return Pace::run;
    if (entry.says(walk_words)) return Pace::walk;
    const bool is_airborne = posture.flight > 0.03f || posture.duty < 0.45f;

    if (posture.pace > 1.3f || (is_airborne && posture.pace > 0.55f)) return Pace::run;
    return posture.stature < (posture.lean > 0.2f ? 0.8f : 0.7f) ? Pace::crouch : Pace::walk;
}

bool goes_the_way_of(const Entry& entry, const GaitRole& role) {
    const float error = std::abs(wrap_angle(entry.clip.facts.direction - glm::radians(role.degrees)));
    const bool is_sideways = entry.says(side_words) && !entry.says("forward fwd") && !entry.says(back_words);
    if (role.degrees == 0.0f && (is_sideways || entry.says(back_words))) return false;
    if (std::abs(role.degrees) == 90.0f && is_sideways) return error < glm::radians(60.0f);
    return error < glm::radians(22.5f);
}

Cost gait_cost(const Entry& entry, const GaitRole& role) {
    const Posture& posture = entry.clip.posture;
    if (!entry.clip.facts.is_gait || pace_of(entry) != role.pace || !goes_the_way_of(entry, role)) return {};
    if (entry.says(other_action_words) || entry.says(idle_words)) return {};
    const bool is_walk = role.pace == Pace::walk;
    float cost =
        entry.strangeness({walk_words, run_words, jog_words, sprint_words, crouch_words, back_words, side_words});
    cost += posture.hands_odd + (1.0f - posture.gait_share) + (entry.clip.facts.is_cut ? 0.3f : 0.0f);
    cost +=
        (is_walk ? 1.0f : 0.3f) * (1.0f - posture.hands_down) + std::max(posture.lean - (is_walk ? 0.15f : 0.7f), 0.0f);
    if (is_walk)
        cost += 3.0f * std::max(0.93f - posture.stature, 0.0f) +
                2.0f * std::max(std::abs(posture.pace - 0.45f) - 0.15f, 0.0f);
    if (is_walk) cost += 2.0f * std::max(0.15f - posture.restlessness, 0.0f);  // The arms should swing.
    if (role.pace == Pace::run) cost -= 0.8f * std::min(posture.pace, 1.6f);

    const bool is_named = entry.says(is_walk ? walk_words : run_words) || entry.says(crouch_words);
    if (is_named) return (entry.says("start stop end to") ? 0.0f : -4.0f) + cost;
    // A sprint makes a better run than a jog does, unless it is faster than anyone keeps up.
    if (entry.says(sprint_words)) return cost - (posture.pace < 2.2f ? 3.0f : 1.0f);
    if (entry.says_run()) return cost - 2.0f;
    return cost < 3.0f ? Cost(cost) : Cost();
}

/// For a clip whose feet tell nothing: a snake's, a vertex animation's or a very loose cartoon's.
Cost named_gait_cost(const Entry& entry, std::string_view words) {
    const ClipFacts& facts = entry.clip.facts;
    if (!entry.says(words) || facts.is_pose || facts.is_gait || entry.strangeness({words}) > 0.0f) return {};
    return 0.0f;
}

bool is_calibration_pose(const Entry& entry) {
    const Posture& posture = entry.clip.posture;
    const bool is_spread = posture.hands_out > 0.5f && posture.restlessness < 0.002f;
    return is_spread || (entry.says(pose_words) && !entry.says(idle_words));
}

Cost idle_cost(const Entry& entry, bool crouches, bool has_body) {
    const ClipFacts& facts = entry.clip.facts;
    const Posture& posture = entry.clip.posture;
    const bool is_named = entry.says(idle_words) || entry.says(stand_words) || (crouches && entry.says(crouch_words));
    if (is_calibration_pose(entry) || entry.says(other_action_words) || entry.says(crouch_words) != crouches) return {};
    if (facts.is_gait && posture.gait_share > 0.3f) return {};
    const float cost = entry.strangeness({idle_words, stand_words, crouch_words}) + (facts.is_pose ? 2.0f : 0.0f) +
                       (facts.loops ? 0.0f : 0.4f) + std::max(1.0f - facts.duration, 0.0f) +
                       4.0f * posture.restlessness + 4.0f * posture.footwork + posture.hands_odd +
                       0.5f * posture.stance + (1.0f - posture.hands_down) +
                       (crouches ? 0.0f : 3.0f * std::max(0.95f - posture.stature, 0.0f));
    const bool stands = crouches || (posture.stature > 0.7f && posture.lean < 0.9f);
    if (entry.says(idle_words) && stands) return cost - 6.0f;
    if (is_named && stands && (facts.loops || posture.footwork < 0.15f)) return cost - 2.0f;
    const bool is_calm =
        facts.in_place && posture.footwork < 0.08f && posture.restlessness < 0.25f && posture.duty > 0.7f;
    return has_body && stands && is_calm && !is_frozen(entry.clip) && posture.hands_down > 0.2f ? Cost(cost) : Cost();
}

Cost jump_cost(const Entry& entry) {
    const Posture& posture = entry.clip.posture;
    if (entry.clip.facts.is_pose || entry.says("start begin takeoff loop idle air land landing end attack down"))
        return {};
    if (entry.says(jump_words))
        return entry.strangeness({jump_words, "full"}) + 0.01f * entry.clip.facts.duration - 2.0f;
    const bool leaps = posture.leap > 0.15f && posture.flight > 0.08f && posture.flight < 0.7f && posture.lean < 0.7f;
    const bool is_nameless =
        entry.telling_words.empty() && !entry.clip.facts.is_gait && entry.clip.facts.duration < 5.0f;
    return leaps && is_nameless && entry.clip.facts.speed < 0.5f ? Cost(posture.stance + posture.hands_odd) : Cost();
}

/// A role that only a name can show: it needs one word of `first`, one of `second` if there is one, and none of
/// `never`.
struct NamedRole {
    std::string_view name;
    std::string_view first;
    std::string_view second;
    std::string_view never;
};

constexpr std::array named_roles{
    NamedRole{"jump_start", jump_words, "start begin takeoff up", "attack"},
    NamedRole{"jump_air", "jump jumping fall falling", "air loop idle mid", "attack"},
    NamedRole{"jump_land", "land landing", "", "attack"},
    NamedRole{"jump_land", jump_words, "end down", "attack"},
    NamedRole{"wave", "wave waving hello", "", "attack dance"},
    NamedRole{"aim_up", aim_words, "up high", ""},
    NamedRole{"aim_down", aim_words, "down low", ""},
    NamedRole{"aim", aim_words, "", "up high down low left right yaw pitch walk walking run running"},
};

Cost named_cost(const Entry& entry, const NamedRole& role) {
    if (!entry.says(role.first) || entry.says(role.never) || (!role.second.empty() && !entry.says(role.second)))
        return {};
    return entry.strangeness({role.first, role.second, jump_words});
}

class Picker {
public:
    Picker(const std::vector<RoleCandidate>& candidates, std::vector<Role> chosen)
        : entries_(read_names(candidates)), roles_(std::move(chosen)) {}

    /// Gives the role, if it is still open, to the cheapest clip that has none. Ties go to the first.
    void fill(std::string_view role, const std::function<Cost(const Entry&)>& cost_of) {
        if (std::any_of(roles_.begin(), roles_.end(), [role](const Role& taken) { return taken.name == role; })) return;
        const Entry* best = nullptr;
        float least = 0.0f;
        for (const Entry& entry : entries_) {
            const bool is_taken = std::any_of(roles_.begin(), roles_.end(),
                                              [&](const Role& taken) { return taken.clip == entry.clip.name; });
            const Cost cost = is_taken ? Cost() : cost_of(entry);
            if (!cost || (best && *cost >= least)) continue;
            best = &entry;
            least = *cost;
        }
        if (best) roles_.push_back({std::string(role), best->clip.name});
    }

    /// 0 if the role is unfilled.
    [[nodiscard]] float pace(std::string_view role) const {
        for (const Role& taken : roles_) {
            for (const Entry& entry : entries_) {
                if (taken.name == role && taken.clip == entry.clip.name) return entry.clip.posture.pace;
            }
        }
        return 0.0f;
    }

    [[nodiscard]] const std::vector<Role>& roles() const { return roles_; }

private:
    std::vector<Entry> entries_;
    std::vector<Role> roles_;
};

/// Among clips that all name their gait, the name decides: variants A, B and C are equally good, and the first wins.
Cost ranked_gait_cost(const Entry& entry, const GaitRole& role) {
    const Cost cost = gait_cost(entry, role);
    const bool is_plainly_named = entry.says(role.pace == Pace::walk ? walk_words : run_words) &&
                                  entry.strangeness({walk_words, run_words, back_words, side_words}) == 0.0f;
    return cost && is_plainly_named && !entry.clip.facts.is_cut ? Cost(-10.0f) : cost;
}

void pick_gaits(Picker& picker) {
    for (const GaitRole& role : gait_roles) {
        picker.fill(role.name, [&role](const Entry& entry) { return ranked_gait_cost(entry, role); });
    }
    picker.fill("walk", [](const Entry& entry) { return named_gait_cost(entry, walk_words); });
    picker.fill("run", [](const Entry& entry) { return named_gait_cost(entry, run_words); });

    // A cartoon may bound along at a walk, but it still does so upright with its arms hanging.
    picker.fill("walk", [fastest = picker.pace("run")](const Entry& entry) {
        const Posture& posture = entry.clip.posture;
        const bool strolls = posture.hands_down > 0.8f && posture.lean < 0.1f && 1.4f * posture.pace < fastest;
        // So may a brisk walker's feet lift early, but at far less than the run's speed.
        const bool is_brisk = posture.pace < 0.8f && 2.0f * posture.pace < fastest;
        return (strolls || is_brisk) && !entry.says_run() ? gait_cost(entry, jog_role) : Cost();
    });
    // Cartoons and animals may run without leaving the ground, so a much faster nameless walk is a run.
    const float walk = picker.pace("walk");
    picker.fill("run", [walk](const Entry& entry) {
        const bool is_faster = walk > 0.0f && entry.clip.posture.pace > 1.4f * walk && !entry.says(walk_words);
        return is_faster ? gait_cost(entry, gait_roles[0]) : Cost();
    });
    const float run = picker.pace("run");
    picker.fill("jog", [walk, run](const Entry& entry) {
        const float pace = entry.clip.posture.pace;
        const bool is_between = walk > 0.0f && pace > 1.2f * walk && pace < 0.92f * run;
        return is_between && (entry.says(jog_words) || entry.telling_words.empty()) ? gait_cost(entry, jog_role)
                                                                                    : Cost();
    });
}

}  // namespace

bool is_frozen(const RoleCandidate& clip) noexcept {
    return clip.facts.is_pose || clip.facts.duration < 0.1f ||
           clip.posture.restlessness + clip.posture.footwork < 3e-4f;
}

const std::vector<std::string>& role_names() {
    static const std::vector<std::string> names{"idle",
                                                "walk",
                                                "jog",
                                                "run",
                                                "walk_back",
                                                "strafe_left",
                                                "strafe_right",
                                                "walk_forward_left",
                                                "walk_forward_right",
                                                "walk_back_left",
                                                "walk_back_right",
                                                "run_back",
                                                "run_left",
                                                "run_right",
                                                "crouch_idle",
                                                "crouch_walk",
                                                "jump_start",
                                                "jump_air",
                                                "jump_land",
                                                "jump",
                                                "wave",
                                                "aim",
                                                "aim_up",
                                                "aim_down"};
    return names;
}

std::vector<Role> pick_roles(const std::vector<RoleCandidate>& candidates, bool has_body,
                             const std::vector<Role>& chosen) {
    Picker picker(candidates, chosen);
    pick_gaits(picker);
    for (const NamedRole& role : named_roles) {
        if (!has_body && !role.name.starts_with("jump")) continue;  // The others are layered over the upper body.
        picker.fill(role.name, [&role](const Entry& entry) { return named_cost(entry, role); });
    }
    picker.fill("jump", jump_cost);
    picker.fill("idle", [has_body](const Entry& entry) { return idle_cost(entry, false, has_body); });
    picker.fill("crouch_idle", [has_body](const Entry& entry) { return idle_cost(entry, true, has_body); });
    return picker.roles();
}

RoleHints hints_for(std::string_view role, float leg_length) {
    const auto found =
        std::find_if(gait_roles.begin(), gait_roles.end(), [role](const GaitRole& gait) { return gait.name == role; });
    if (found != gait_roles.end() || role == jog_role.name) {
        const GaitRole& gait = found == gait_roles.end() ? jog_role : *found;
        const float pace = role == jog_role.name ? 0.9f : (gait.pace == Pace::run ? 1.3f : 0.45f);
        const float heading = glm::radians(gait.degrees);
        return {true, true,
                pace * std::sqrt(9.81f * leg_length) * glm::vec3(std::sin(heading), 0.0f, std::cos(heading))};
    }
    if (role == "jump_air") return {.loop = true, .is_airborne = true};
    if (is_one_of(role, "idle crouch_idle")) return {true};
    return is_one_of(role, "jump_start jump_land jump") ? RoleHints{false} : RoleHints{};
}

}  // namespace sinew
