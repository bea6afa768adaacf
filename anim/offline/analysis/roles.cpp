#include "analysis/roles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "analysis/analysis.h"
#include "analysis/body/name_hints.h"
#include "analysis/clip_words.h"
#include "analysis/manoeuvre_roles.h"
#include "sinew/maths.h"
#include "sources/evidence.h"

namespace sinew {
namespace {

namespace named = clip_words;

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

constexpr std::string_view partial_words = "start stop end to";

/// A candidate with its name read.
struct Entry {
    const RoleCandidate& clip;
    BodyKind body;
    std::vector<std::string> words;
    std::vector<std::string> telling_words;  ///< Without fillers, numbers and what every clip's name has.
    float numbering = 0.0f;                  ///< 1 for "Idle_2", and less for "Idle_1".

    [[nodiscard]] bool says(std::string_view choices) const { return has_word(words, choices); }
    [[nodiscard]] bool says_run() const { return says(named::run) || says(named::jog) || says(named::sprint); }

    /// Flying and crawling are how some creatures get about.
    [[nodiscard]] bool says_other_action() const {
        return std::ranges::any_of(words, [this](const std::string& word) {
            const bool gets_about =
                body != BodyKind::humanoid && (is_one_of(word, named::floating) || is_one_of(word, named::moving));
            return is_one_of(word, named::other_action) && !gets_about;
        });
    }
    /// A one-shot: looping it would show.
    [[nodiscard]] bool ends_elsewhere() const {
        constexpr float long_enough_to_hide_it = 4.0f;  // Seconds.
        return !clip.facts.loops && clip.seam > (body == BodyKind::legless ? 0.4f : 0.2f) &&
               clip.facts.duration < long_enough_to_hide_it;
    }

    /// Grows with each word that a role does not account for: "Walk_Formal" is a worse walk than "Walk".
    [[nodiscard]] float strangeness(std::initializer_list<std::string_view> expected) const {
        return -evidence::role::each_strange_word *
               static_cast<float>(std::count_if(telling_words.begin(), telling_words.end(), [&](const auto& word) {
                   return std::none_of(expected.begin(), expected.end(),
                                       [&](auto choices) { return is_one_of(word, choices); });
               }));
    }
};

std::vector<Entry> read_names(const std::vector<RoleCandidate>& candidates, BodyKind body) {
    std::vector<Entry> entries;
    entries.reserve(candidates.size());
    for (const RoleCandidate& candidate : candidates) entries.push_back({candidate, body, words_of(candidate.name)});
    for (Entry& entry : entries) {
        for (const std::string& word : entry.words) {
            const bool is_everywhere =
                std::all_of(entries.begin(), entries.end(), [&word](const Entry& other) { return other.says(word); });
            const bool is_number = word[0] >= '0' && word[0] <= '9';
            if (is_number && !is_everywhere)
                entry.numbering = word.find_first_not_of('0') + 1 == word.size() && word.back() == '1' ? 0.5f : 1.0f;
            if (word.size() > 2 && !is_number && !is_everywhere && !is_one_of(word, named::filler))
                entry.telling_words.push_back(word);
        }
    }
    return entries;
}

/// Lower is better; nothing rules the clip out.
using Cost = std::optional<float>;

Pace pace_of(const Entry& entry) {
    const Posture& posture = entry.clip.posture;
    if (entry.says(named::crouch)) return Pace::crouch;
    if (entry.says_run()) return Pace::run;
    if (entry.says(named::walk)) return Pace::walk;
    const bool is_airborne = posture.flight > 0.03f || posture.duty < 0.45f;

    if (posture.pace > 1.3f || (is_airborne && posture.pace > 0.55f)) return Pace::run;
    return posture.stature < (posture.lean > 0.2f ? 0.8f : 0.7f) ? Pace::crouch : Pace::walk;
}

bool goes_the_way_of(const Entry& entry, const GaitRole& role) {
    const float error = std::abs(wrap_angle(entry.clip.facts.direction - glm::radians(role.degrees)));
    const bool is_sideways = entry.says(named::side) && !entry.says("forward fwd") && !entry.says(named::back);
    if (role.degrees == 0.0f && (is_sideways || entry.says(named::back))) return false;
    if (std::abs(role.degrees) == 90.0f && is_sideways) return error < glm::radians(60.0f);
    return error < glm::radians(22.5f);
}

Cost gait_cost(const Entry& entry, const GaitRole& role) {
    const Posture& posture = entry.clip.posture;
    if (!entry.clip.facts.is_gait || pace_of(entry) != role.pace || !goes_the_way_of(entry, role)) return {};
    if (entry.says(named::other_action) || entry.says(named::floating) || entry.says(named::idle)) return {};
    if (entry.clip.facts.is_cut && entry.says("start stop pivot")) return {};  // No stride of it is steady.
    const bool is_walk = role.pace == Pace::walk;
    float cost = entry.strangeness(
        {named::walk, named::run, named::jog, named::sprint, named::crouch, named::back, named::side});
    cost += posture.hands_odd + (1.0f - posture.gait_share) + (entry.clip.facts.is_cut ? 0.3f : 0.0f);
    cost +=
        (is_walk ? 1.0f : 0.3f) * (1.0f - posture.hands_down) + std::max(posture.lean - (is_walk ? 0.15f : 0.7f), 0.0f);
    if (is_walk)
        cost += 3.0f * std::max(0.93f - posture.stature, 0.0f) +
                2.0f * std::max(std::abs(posture.pace - 0.45f) - 0.15f, 0.0f);
    if (is_walk) cost += 2.0f * std::max(0.15f - posture.restlessness, 0.0f);  // The arms should swing.
    if (role.pace == Pace::run) cost -= 0.8f * std::min(posture.pace, 1.6f);

    const bool is_named = entry.says(is_walk ? named::walk : named::run) || entry.says(named::crouch);
    if (is_named) return (entry.says(partial_words) ? 0.0f : -evidence::role::named_gait) + cost;
    // A sprint makes a better run than a jog does, unless it is faster than anyone keeps up.
    if (entry.says(named::sprint)) return cost - evidence::role::named_nearly * (posture.pace < 2.2f ? 1.5f : 0.5f);
    if (entry.says_run()) return cost - evidence::role::named_nearly;
    return cost < -evidence::role::least ? Cost(cost) : Cost();
}

/// For a clip whose feet tell nothing: a snake's, a vertex animation's or a very loose cartoon's.
Cost named_gait_cost(const Entry& entry, std::string_view words) {
    const ClipFacts& facts = entry.clip.facts;
    const bool goes_another_way =
        entry.says(named::back) || entry.says(named::side) ||
        (facts.is_gait && !entry.says(named::floating) && std::abs(facts.direction) > pi / 3.0f);
    if (!entry.says(words) || facts.is_pose || goes_another_way || entry.ends_elsewhere()) return {};
    if (entry.says_other_action() || entry.says(named::idle) || entry.says(named::crouch) || entry.says(partial_words))
        return {};
    return entry.strangeness({words}) - evidence::role::named_nearly;
}

bool is_calibration_pose(const Entry& entry) {
    const Posture& posture = entry.clip.posture;
    const bool is_spread = posture.hands_out > 0.5f && posture.restlessness < 0.002f;
    return is_spread || (entry.says(named::pose) && !entry.says(named::idle));
}

Cost idle_cost(const Entry& entry, bool crouches) {
    const ClipFacts& facts = entry.clip.facts;
    const Posture& posture = entry.clip.posture;
    if (is_calibration_pose(entry) || entry.says_other_action() || entry.says(named::crouch) != crouches) return {};
    if ((facts.is_gait && posture.gait_share > 0.3f && !entry.says(named::floating)) || entry.ends_elsewhere())
        return {};

    const bool is_person = entry.body == BodyKind::humanoid;
    const float strangeness = entry.strangeness({named::idle, named::stand, named::crouch});
    const float cost = strangeness + (facts.is_pose ? 2.0f : 0.0f) + (facts.loops ? 0.0f : 0.4f) +
                       std::max(1.0f - facts.duration, 0.0f) + 4.0f * posture.restlessness + 4.0f * posture.footwork +
                       posture.hands_odd + 0.5f * posture.stance + (1.0f - posture.hands_down) +
                       (crouches ? 0.0f : 3.0f * std::max(0.95f - posture.stature, 0.0f));
    const bool stands = crouches || !is_person || (posture.stature > 0.7f && posture.lean < 0.9f);
    if (entry.says(named::idle) && strangeness == 0.0f && !facts.is_pose && (stands || posture.stature > 0.5f))
        return 0.2f * cost - evidence::role::named_plainly - evidence::role::is_numbered * entry.numbering;
    if (!stands) return {};
    if (entry.says(named::idle)) return cost - evidence::role::named_idle;
    if ((entry.says(named::stand) || crouches) && (facts.loops || posture.footwork < 0.15f))
        return cost - evidence::role::named_nearly;

    // What is named for something else, or lifts a hand, is a gesture. An animal may look about as much as it likes.
    if (entry.body == BodyKind::legless || is_frozen(entry.clip) || entry.says(named::floating)) return {};
    const bool stays = facts.in_place && posture.footwork < 0.08f && posture.duty > 0.7f;
    const bool is_calm = posture.restlessness < (strangeness > 0.0f ? 0.06f : 0.25f) && posture.hands_down > 0.2f &&
                         posture.gesture < 0.5f;
    return stays && (is_person ? is_calm : facts.loops && posture.stature > 0.7f) ? Cost(cost) : Cost();
}

Cost jump_cost(const Entry& entry) {
    const Posture& posture = entry.clip.posture;
    if (entry.clip.facts.is_pose || entry.says("start begin takeoff loop idle air land landing end attack down"))
        return {};
    if (entry.says(named::jump))
        return entry.strangeness({named::jump, "full"}) + 0.01f * entry.clip.facts.duration - 2.0f;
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
    NamedRole{"jump_start", named::jump, "start begin takeoff up", "attack"},
    NamedRole{"jump_air", "jump jumping fall falling", "air loop idle mid", "attack"},
    NamedRole{"jump_land", "land landing", "", "attack"},
    NamedRole{"jump_land", named::jump, "end down", "attack"},
    NamedRole{"wave", "wave waving hello", "", "attack dance"},
    NamedRole{"aim_up", named::aim, "up high", ""},
    NamedRole{"aim_down", named::aim, "down low", ""},
    NamedRole{"aim", named::aim, "", "up high down low left right yaw pitch walk walking run running"},
};

Cost named_cost(const Entry& entry, const NamedRole& role) {
    if (!entry.says(role.first) || entry.says(role.never) || (!role.second.empty() && !entry.says(role.second)))
        return {};
    return entry.strangeness({role.first, role.second, named::jump});
}

class Picker {
public:
    Picker(const std::vector<RoleCandidate>& candidates, BodyKind body, std::vector<Role> chosen)
        : entries_(read_names(candidates, body)), picked_{std::move(chosen)} {}

    RoleCandidate::Rank rank = RoleCandidate::Rank::own;  ///< The last that may be chosen from.

    /// Gives the role, if it is still open, to the cheapest clip that has none. Ties go by name.
    void fill(std::string_view role, const std::function<Cost(const Entry&)>& cost_of) {
        const std::vector<Role>& roles = picked_.roles;
        if (std::ranges::count(roles, role, &Role::name) > 0) return;
        if (rank == RoleCandidate::Rank::split && !is_one_of(role, "idle walk run")) return;
        std::vector<std::pair<float, std::string>> costs;
        for (const Entry& entry : entries_) {
            if (entry.clip.rank > rank || std::ranges::count(roles, entry.clip.name, &Role::clip) > 0) continue;
            const bool came_with_model = entry.clip.is_in_model_file && names_a_role(entry.clip.name);
            if (const Cost cost = cost_of(entry))
                costs.emplace_back(*cost - evidence::role::named_in_model_file * came_with_model, entry.clip.name);
        }
        if (costs.empty()) return;
        std::sort(costs.begin(), costs.end());
        if (costs.size() == 1)
            costs.emplace_back(std::max(-evidence::role::least, costs[0].first + evidence::sure), "");
        picked_.roles.push_back({std::string(role), costs[0].second});
        picked_.decisions.push_back({std::string(role), costs[0].second,
                                     evidence::confidence(costs[1].first - costs[0].first), costs[1].second});
    }

    /// Gives an open role to the clip that is named as `other`'s is, but for its side, even if it has another role.
    void fill_opposite(std::string_view role, std::string_view other) {
        std::vector<Role>& roles = picked_.roles;
        const auto known = std::ranges::find(roles, other, &Role::name);
        if (known == roles.end() || std::ranges::count(roles, role, &Role::name) > 0) return;
        std::vector<std::string> wanted = words_of(known->clip);
        for (std::string& word : wanted)
            word = word == "left" ? "right" : word == "right" ? "left" : word == "l" ? "r" : word == "r" ? "l" : word;
        const auto twin = std::ranges::find(entries_, wanted, &Entry::words);
        if (twin == entries_.end() || twin->clip.name == known->clip) return;
        const auto was_picked = [&](const Decision& decision) { return decision.choice == twin->clip.name; };
        if (std::erase_if(picked_.decisions, was_picked) == 0 &&
            std::ranges::count(roles, twin->clip.name, &Role::clip) > 0)
            return;
        std::erase_if(roles, [&](const Role& taken) { return taken.clip == twin->clip.name; });
        roles.push_back({std::string(role), twin->clip.name});
    }

    /// 0 if the role is unfilled.
    [[nodiscard]] float pace(std::string_view role) const {
        for (const Role& taken : picked_.roles) {
            for (const Entry& entry : entries_) {
                if (taken.name == role && taken.clip == entry.clip.name) return entry.clip.posture.pace;
            }
        }
        return 0.0f;
    }

    [[nodiscard]] const PickedRoles& picked() const { return picked_; }

private:
    std::vector<Entry> entries_;
    PickedRoles picked_;
};

/// Among clips that all name their gait, the name decides: variants A, B and C are equally good, and the first wins.
Cost ranked_gait_cost(const Entry& entry, const GaitRole& role) {
    const Cost cost = gait_cost(entry, role);
    const bool is_plainly_named = entry.says(role.pace == Pace::walk ? named::walk : named::run) &&
                                  entry.strangeness({named::walk, named::run, named::back, named::side}) == 0.0f;
    return cost && is_plainly_named && entry.clip.posture.gait_share > 0.6f
               ? Cost(-evidence::role::named_plainly - evidence::role::is_numbered * entry.numbering)
               : cost;
}

void pick_gaits(Picker& picker) {
    for (const GaitRole& role : gait_roles) {
        picker.fill(role.name, [&role](const Entry& entry) { return ranked_gait_cost(entry, role); });
    }
    picker.fill("walk", [](const Entry& entry) { return named_gait_cost(entry, named::walk); });
    picker.fill("run", [](const Entry& entry) { return named_gait_cost(entry, named::run); });
    for (const std::string_view words : {named::moving, named::floating}) {
        picker.fill("walk", [words](const Entry& entry) {
            return entry.body == BodyKind::humanoid || entry.says_run() ? Cost() : named_gait_cost(entry, words);
        });
    }
    for (const auto& [left, right] : {std::pair{"strafe_left", "strafe_right"},
                                      {"run_left", "run_right"},
                                      {"walk_forward_left", "walk_forward_right"},
                                      {"walk_back_left", "walk_back_right"}}) {
        picker.fill_opposite(left, right);
        picker.fill_opposite(right, left);
    }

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
        const bool is_faster = walk > 0.0f && entry.clip.posture.pace > 1.4f * walk && !entry.says(named::walk);
        return is_faster ? gait_cost(entry, gait_roles[0]) : Cost();
    });
    const float run = picker.pace("run");
    picker.fill("jog", [walk, run](const Entry& entry) {
        const float pace = entry.clip.posture.pace;
        const bool is_between = walk > 0.0f && pace > 1.2f * walk && pace < 0.92f * run;
        return is_between && (entry.says(named::jog) || entry.telling_words.empty()) ? gait_cost(entry, jog_role)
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
                                                "aim_down",
                                                "walk_start",
                                                "run_start",
                                                "walk_stop_left",
                                                "walk_stop_right",
                                                "run_stop_left",
                                                "run_stop_right",
                                                "walk_pivot_left",
                                                "walk_pivot_right",
                                                "run_pivot_left",
                                                "run_pivot_right",
                                                "turn_left",
                                                "turn_right",
                                                "turn_around_left",
                                                "turn_around_right"};
    return names;
}

bool names_a_role(std::string_view clip) {
    const std::vector<std::string> words = words_of(clip);
    return std::ranges::any_of(
        std::array{named::walk, named::run, named::jog, named::sprint, named::idle, named::jump, named::aim},
        [&words](std::string_view choices) { return has_word(words, choices); });
}

PickedRoles pick_roles(const std::vector<RoleCandidate>& candidates, BodyKind body, const std::vector<Role>& chosen) {
    using Rank = RoleCandidate::Rank;
    Picker picker(candidates, body, chosen);
    for (const Rank rank : {Rank::cut, Rank::own, Rank::retargeted, Rank::split}) {
        picker.rank = rank;
        pick_gaits(picker);
        for (const NamedRole& role : named_roles) {
            // The others are layered over the upper body.
            if (body == BodyKind::legless && !role.name.starts_with("jump")) continue;
            picker.fill(role.name, [&role](const Entry& entry) { return named_cost(entry, role); });
        }
        picker.fill("jump", jump_cost);
        picker.fill("idle", [](const Entry& entry) { return idle_cost(entry, false); });
        picker.fill("crouch_idle", [](const Entry& entry) { return idle_cost(entry, true); });
    }
    return picker.picked();
}

RoleHints first_hints(std::string_view clip) {
    const std::vector<std::string> words = words_of(clip);
    const bool says_gait = has_word(words, named::walk) || has_word(words, named::run);
    return {.wants_cycle = true,
            .expects_gait = says_gait && !has_word(words, named::other_action) && !has_word(words, partial_words)};
}

RoleHints hints_for(const Role& given, float leg_length) {
    const std::string_view role = given.name;
    const bool floats = has_word(words_of(given.clip), named::floating);
    const auto found =
        std::find_if(gait_roles.begin(), gait_roles.end(), [role](const GaitRole& gait) { return gait.name == role; });
    if (found != gait_roles.end() || role == jog_role.name) {
        const GaitRole& gait = found == gait_roles.end() ? jog_role : *found;
        const float pace = role == jog_role.name ? 0.9f : (gait.pace == Pace::run ? 1.3f : 0.45f);
        const float heading = glm::radians(gait.degrees);
        return {true, true,
                pace * std::sqrt(9.81f * leg_length) * glm::vec3(std::sin(heading), 0.0f, std::cos(heading)), floats,
                true};
    }
    if (role == "jump_air") return {.loop = true, .is_airborne = true};
    if (is_one_of(role, "idle crouch_idle")) return {.loop = true, .is_airborne = floats};
    if (is_manoeuvre_role(role)) return {.loop = false, .follows_path = true};
    return is_one_of(role, "jump_start jump_land jump") ? RoleHints{false} : RoleHints{};
}

}  // namespace sinew
