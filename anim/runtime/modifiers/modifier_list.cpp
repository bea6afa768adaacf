#include "modifiers/modifier_list.h"

#include <algorithm>
#include <utility>

#include "core/failure.h"
#include "sinew/names.h"

namespace sinew {
namespace {

/// Checked with the rest of the character, so that a mistake is not first found when someone falls.
void check_ragdoll_spec(const RagdollSpec& spec, const Skeleton& skeleton) {
    const auto require = [&spec](float value, float least, float most, const char* rule) {
        if (!(value >= least && value <= most)) raise_error(SpecError(spec.origin, std::string("ragdoll: ") + rule));
    };
    require(spec.mass.value_or(1.0f), 1e-3f, 1e6f, "mass must be from 0.001 to 1000000 kilograms");
    require(spec.friction, 0.0f, 10.0f, "friction must be from 0 to 10");
    require(spec.flexibility, 0.0f, 2.0f, "flexibility must be from 0 to 2");
    require(spec.recovery, 0.0f, 60.0f, "recovery must be from 0 to 60 seconds");
    for (const JointLimitSpec& limit : spec.limits) {
        static_cast<void>(joint_named(skeleton, limit.joint, limit.origin));
        static_cast<void>(compile_limit(limit, up_axis));
    }
}

std::vector<int> secondary_joints(const Description& description) {
    const PostSpec& post = description.post;
    std::vector<int> joints;
    if (post.constraints) joints = Constraints::joints_in(*post.constraints, description.skeleton);
    if (post.springs)
        std::ranges::copy(Springs::joints_in(*post.springs, description.skeleton), std::back_inserter(joints));
    return joints;
}

}  // namespace

ModifierList::ModifierList(const Description& description, const GraphFacts& graph)
    : ModifierList(description, graph, to_model_space(description.skeleton, description.skeleton.rest)) {}

ModifierList::ModifierList(const Description& description, const GraphFacts& graph, std::span<const Affine> rest)
    : subtrees_(description.skeleton),
      legs_(make_feet(description.body, subtrees_, rest)),
      trunk_(description.skeleton, description.body, subtrees_, legs_, secondary_joints(description)),
      feet_(description.post, legs_, trunk_, subtrees_),
      warp_(legs_, trunk_),
      lean_(description.post.lean.value_or(LeanSpec{}), description.body, legs_, trunk_, rest),
      goals_(description, subtrees_, rest, graph.parameter_names),
      constraints_(description.post.constraints.value_or(std::vector<ConstraintSpec>()), description.skeleton,
                   subtrees_, trunk_, rest),
      springs_(description.post.springs.value_or(SpringsSpec{}), description.skeleton, description.body, subtrees_,
               trunk_, rest),
      entries_{{&warp_, &warp_},      {&lean_, &lean_}, {&feet_, &feet_}, {&goals_}, {&constraints_, &constraints_},
               {&springs_, &springs_}} {
    check_ragdoll_spec(description.post.ragdoll, description.skeleton);
    for (const int joint : trunk_.whole_body.joints(true))
        links_.push_back({joint, description.skeleton.parents[joint]});
    for (const ModifierSpec& spec : description.modifiers) add(spec);

    const std::optional<LeanSpec>& lean = description.post.lean;
    const bool has_feet = !legs_.empty();
    std::erase_if(entries_, [&](const Entry& entry) {
        if (entry.modifier == &warp_) return !has_feet || !graph.warps;
        if (entry.modifier == &lean_) return !has_feet || !lean || lean->amount + lean->lead == 0.0f;
        return (entry.modifier == &constraints_ || entry.modifier == &springs_) && entry.modifier->state_size() == 0;
    });
    std::uint32_t bit = 1;
    for (Entry& entry : entries_) {
        entry.bit = std::exchange(bit, bit << 1);
        entry.offset =
            (state_size_ + Modifier::state_alignment - 1) / Modifier::state_alignment * Modifier::state_alignment;
        state_size_ = entry.offset + entry.modifier->state_size();
        if (entry.modifier == &lean_) lean_entry_ = entry;
        if (entry.modifier == &constraints_) constraints_entry_ = entry;
        if (entry.in_lanes && entry.in_lanes != &feet_ && entry.bit != 0) {
            steady_bits_ |= entry.bit;
        } else {
            fitful_.push_back(entry);
        }
    }
}

void ModifierList::add(const ModifierSpec& spec) {
    if (!spec.modifier) raise_error(SpecError({}, "a modifier is null"));
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) names.emplace_back(entry.modifier->name());
    if (const int same = index_of(names, spec.modifier->name()); same >= 0)
        raise_error(SpecError({}, "more than one modifier is named \"" + names[same] + "\""));
    const std::ptrdiff_t place = spec.before.empty() ? std::ssize(names) : index_of(names, spec.before);
    if (place < 0) raise_error(SpecError({}, unknown_name("modifier", spec.before, names)));
    entries_.insert(entries_.begin() + place, {spec.modifier.get()});
}

std::uint32_t ModifierList::bit_of(std::string_view name) const noexcept {
    const auto found =
        std::ranges::find_if(entries_, [name](const Entry& entry) { return entry.modifier->name() == name; });
    return found == entries_.end() ? 0 : found->bit;
}

void ModifierList::start(std::byte* state) const noexcept {
    for (const Entry& entry : entries_) entry.modifier->start(state + entry.offset);
}

ModifierList::Work ModifierList::work(const std::byte* state, const Ground* ground,
                                      std::uint32_t disabled) const noexcept {
    Work work{steady_bits_ & ~disabled};
    for (const Entry& entry : fitful_) {
        if (!entry.has_work(state, ground, disabled)) continue;
        work.in_lanes |= entry.in_lanes ? entry.bit : 0;
        work.is_alone |= !entry.in_lanes || entry.bit == 0;
    }
    return work;
}

void ModifierList::apply(std::byte* state, const ModifierFrame& frame, std::uint32_t disabled) const noexcept {
    for (const Entry& entry : entries_) {
        if (entry.has_work(state, frame.ground, disabled)) entry.modifier->observe(state + entry.offset, frame);
    }
    for (const Entry& entry : entries_) {
        if (entry.has_work(state, frame.ground, disabled)) entry.modifier->apply(state + entry.offset, frame);
    }
}

void ModifierList::apply_to_cores(std::span<const Member> members, float* batch_poses) const noexcept {
    std::array<Body, max_batch_size> bodies;
    const auto with_work = [&](const Entry& entry) {
        std::size_t count = 0;
        for (int lane = 0; lane < std::ssize(members); ++lane) {
            const Member& member = members[lane];
            if ((member.in_lanes & entry.bit) != 0) bodies[count++] = {member.state + entry.offset, member.frame, lane};
        }
        return Bodies{{bodies.data(), count}, batch_poses, false};
    };
    if (constraints_entry_.bit != 0) {
        if (const Bodies some = with_work(constraints_entry_); !some.members.empty()) constraints_.observe_in(some);
    }
    for (const Entry& entry : entries_) {
        if (!entry.in_lanes) continue;
        if (const Bodies some = with_work(entry); !some.members.empty()) entry.in_lanes->apply_to(some);
    }
}

bool ModifierList::is_built_in(const Modifier* modifier) const noexcept {
    const std::array<const Modifier*, 6> own{&warp_, &lean_, &feet_, &goals_, &constraints_, &springs_};
    return std::ranges::count(own, modifier) > 0;
}

void ModifierList::carry_over(std::byte* state, const ModifierList& old, const std::byte* old_state) const noexcept {
    for (const auto& [modifier, in_lanes, offset, bit] : entries_) {
        for (const auto& [earlier, old_in_lanes, old_offset, old_bit] : old.entries_) {
            if (earlier->name() == modifier->name() && old.is_built_in(earlier) == is_built_in(modifier))
                modifier->carry_over(state + offset, *earlier, old_state + old_offset);
        }
    }
}

}  // namespace sinew
