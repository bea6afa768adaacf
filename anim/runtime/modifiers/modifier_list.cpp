#include "modifiers/modifier_list.h"

#include <algorithm>
#include <cstring>
#include <typeinfo>

#include "sinew/names.h"

namespace sinew {
namespace {

/// Checked with the rest of the character, so that a mistake is not first found when someone falls.
void check_ragdoll_spec(const RagdollSpec& spec, const Skeleton& skeleton) {
    const auto require = [&spec](float value, float least, float most, const char* rule) {
        if (!(value >= least && value <= most)) throw SpecError(spec.origin, std::string("ragdoll: ") + rule);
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

}  // namespace

void Modifier::carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
    if (old.state_size() == state_size()) std::memcpy(state, old_state, state_size());
}

ModifierList::ModifierList(const Description& description, std::span<const std::string> parameter_names)
    : ModifierList(description, parameter_names, to_model_space(description.skeleton, description.skeleton.rest)) {}

ModifierList::ModifierList(const Description& description, std::span<const std::string> parameter_names,
                           std::span<const Affine> rest)
    : subtrees_(description.skeleton),
      feet_(description.post, description.body, subtrees_, rest),
      goals_(description, subtrees_, rest, parameter_names),
      entries_{{&feet_}, {&goals_}} {
    check_ragdoll_spec(description.post.ragdoll, description.skeleton);
    for (const ModifierSpec& spec : description.modifiers) {
        if (!spec.modifier) throw SpecError({}, "a modifier is null");
        std::vector<std::string> names;
        names.reserve(entries_.size());
        for (const Entry& entry : entries_) names.emplace_back(entry.modifier->name());
        if (const int same = index_of(names, spec.modifier->name()); same >= 0)
            throw SpecError({}, "more than one modifier is named \"" + names[same] + "\"");
        const std::ptrdiff_t place = spec.before.empty() ? std::ssize(names) : index_of(names, spec.before);
        if (place < 0) throw SpecError({}, unknown_name("modifier", spec.before, names));
        entries_.insert(entries_.begin() + place, {spec.modifier.get()});
    }
    for (Entry& entry : entries_) {
        entry.offset =
            (state_size_ + Modifier::state_alignment - 1) / Modifier::state_alignment * Modifier::state_alignment;
        state_size_ = entry.offset + entry.modifier->state_size();
    }
}

void ModifierList::start(std::byte* state) const noexcept {
    for (const Entry& entry : entries_) entry.modifier->start(state + entry.offset);
}

bool ModifierList::has_work(const std::byte* state, const Ground* ground) const noexcept {
    return std::ranges::any_of(
        entries_, [=](const Entry& entry) { return entry.modifier->has_work(state + entry.offset, ground); });
}

void ModifierList::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    for (const Entry& entry : entries_) {
        if (entry.modifier->has_work(state + entry.offset, frame.ground))
            entry.modifier->apply(state + entry.offset, frame);
    }
}

void ModifierList::carry_over(std::byte* state, const ModifierList& old, const std::byte* old_state) const noexcept {
    for (const auto& [modifier, offset] : entries_) {
        for (const auto& [earlier, old_offset] : old.entries_) {
            if (earlier->name() == modifier->name() && typeid(*earlier) == typeid(*modifier))
                modifier->carry_over(state + offset, *earlier, old_state + old_offset);
        }
    }
}

}  // namespace sinew
