// The half of `Crowd` that depends on the camera: culling, levels of detail, and evaluating what is seen.

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/scene/actor.h"
#include "app/scene/crowd/crowd.h"
#include "app/scene/crowd/in_parallel.h"
#include "renderer/flipbook.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int as_sprite = detail_levels;

/// By level: the least share of the view's height that a member fills, and how often it is evaluated.
constexpr std::array<float, detail_levels> min_share{0.8f, 0.36f, 0.19f, 0.115f};
constexpr std::array<double, detail_levels> evaluations_a_second{1e6, 1e6, 30.0, 20.0};

constexpr int frames_in_a_cycle = 12;
constexpr int crowd_sprite_pixels = 96;
constexpr float height_over_width = 2.2f;  // Of a person walking.
constexpr float bounds_margin = 1.1f;      // For blends, and the moments between the sampled poses.

constexpr std::array<glm::vec3, 8> member_tints{{{1.0f, 1.0f, 1.0f},
                                                 {1.0f, 0.62f, 0.48f},
                                                 {0.5f, 0.72f, 1.0f},
                                                 {0.62f, 0.9f, 0.62f},
                                                 {1.0f, 0.86f, 0.48f},
                                                 {0.48f, 0.5f, 0.56f},
                                                 {0.82f, 0.62f, 0.95f},
                                                 {0.82f, 0.76f, 0.7f}}};
constexpr std::array<glm::vec3, detail_levels + 1> level_tints{
    {{1.0f, 0.2f, 0.15f}, {1.0f, 0.75f, 0.1f}, {0.2f, 1.0f, 0.2f}, {0.15f, 0.5f, 1.0f}, {0.75f, 0.3f, 1.0f}}};

glm::vec3 tint_of(int member, int level, const CrowdView& view) {
    return view.shows_levels ? level_tints[level] : member_tints[member % member_tints.size()];
}

int level_for(float share_of_view) {
    return static_cast<int>(std::ranges::count_if(min_share, [&](float least) { return share_of_view < least; }));
}

bool moves_a_morph(const Figure& pose) {
    return std::ranges::any_of(pose.model->meshes, [&](const Mesh& mesh) {
        return std::ranges::any_of(mesh.morphs,
                                   [&](const MorphTarget& morph) { return pose.channels[morph.channel] != 0.0f; });
    });
}

}  // namespace

Crowd::Assets::Assets(const Character& character, const GaitSpeeds& speeds) : instanced(character) {
    const std::array paces{0.0f, speeds.walk, speeds.run};
    std::vector<Figure> frames;
    for (std::size_t i = 0; i < cycles.size(); ++i) {
        cycles[i] = sample_cycle(character, instanced, paces[i], frames_in_a_cycle);
        frames.insert(frames.end(), cycles[i].poses.begin(), cycles[i].poses.end());
    }
    for (Figure& frame : frames) frame.detail = 2;
    has_morphs = std::ranges::any_of(frames, moves_a_morph);
    flipbook = std::make_shared<Flipbook>(std::move(frames), crowd_sprite_pixels);

    const Bounds& posed = flipbook->bounds;
    const glm::vec3 reach = bounds_margin * glm::max(-posed.low, posed.high);
    const float turning = std::hypot(reach.x, reach.z);
    swept = with_shadow({{-turning, posed.low.y, -turning}, {turning, reach.y, turning}}, 0.0f);
    size = 2.0f * std::max({posed.half_size().x, posed.half_size().y, posed.half_size().z});
    room = std::max(size, height_over_width * 2.0f * posed.half_size().x);
}

void Crowd::add_sprites(const Party& party, const CrowdView& view, std::vector<Sprite>& sprites) const {
    const auto gait = static_cast<int>(std::lround(party.mind.pace));
    const SampledCycle& cycle = assets_->cycles[gait];
    const float progress = cycle.progress(members_[party.first], time_ + party.stagger * cycle.seconds);
    const int frame =
        gait * frames_in_a_cycle + static_cast<int>(std::lrint(progress * frames_in_a_cycle)) % frames_in_a_cycle;
    for (int rank = 0; rank < party.size; ++rank) {
        const Placement at = placement_of(party, rank);
        sprites.push_back({at.position, at.heading, tint_of(party.first + rank, as_sprite, view), frame});
    }
}

bool Crowd::is_in_view(const Party& party, const Frustum& frustum) const noexcept {
    const glm::vec3& place = party.placement.position;
    const glm::vec3 spread = half_width_of(party) * glm::vec3(1.0f, 0.0f, 1.0f);
    return frustum.touches({assets_->swept.low + place - spread, assets_->swept.high + place + spread});
}

CrowdTally Crowd::look(const CrowdView& view, std::vector<Sprite>& sprites) {
    const Frustum frustum(clip_from_world(view.camera, view.aspect));
    const float share_at_a_metre = view.detail * assets_->size / (2.0f * std::tan(0.5f * view.camera.field_of_view));
    const bool sharing_changed = std::exchange(shared_poses_, view.shares_poses) != view.shares_poses;
    CrowdTally tally;
    std::array<int, detail_levels> palettes{};
    sightings_.clear();
    for (Party& party : parties_) {
        if (sharing_changed) party.posed_at = -1.0;
        const glm::vec3& place = party.placement.position;
        if (view.culls && !is_in_view(party, frustum)) {
            tally.culled += party.size;
            continue;
        }
        const int level = view.uses_levels ? level_for(share_at_a_metre / glm::distance(place, view.camera.eye)) : 0;
        if (level == as_sprite) {
            add_sprites(party, view, sprites);
            continue;
        }
        const auto tick = [&](double time) { return std::floor(time * evaluations_a_second[level] + party.stagger); };
        // A model of bones takes its palette from the workspace, where nothing is kept.
        const bool is_due = tick(time_) != tick(party.posed_at) || assets_->instanced.is_bones();
        if (is_due) party.posed_at = time_;
        const int poses = view.shares_poses ? 1 : party.size;
        sightings_.push_back({static_cast<int>(&party - parties_.data()), level, palettes[level], is_due});
        palettes[level] += poses;
        tally.meshes[level] += party.size;
        tally.palettes += poses;
        tally.evaluated += is_due ? poses : 0;
    }
    tally.sprites = static_cast<int>(sprites.size());
    return tally;
}

void Crowd::pose(const Sighting& sighting, int poses, std::span<Affine> palettes) {
    const std::size_t slots = assets_->instanced.model()->skin.size();
    for (int rank = 0; rank < poses; ++rank) {
        Instance& member = members_[parties_[sighting.party].first + rank];
        Workspace& workspace = workspace_for(member.character());
        if (sighting.is_due) member.evaluate(workspace);
        assets_->instanced.fill_palette(member, workspace.model_pose(member),
                                        palettes.subspan((sighting.palette + rank) * slots, slots));
    }
}

void Crowd::add_members(const Sighting& sighting, const CrowdView& view, CrowdBatch& batch, DrawList& list) const {
    const Party& party = parties_[sighting.party];
    for (int rank = 0; rank < party.size; ++rank) {
        const int own_pose = view.shares_poses ? 0 : rank;
        const CrowdMember member{to_affine(placement_of(party, rank)),
                                 tint_of(party.first + rank, sighting.detail, view), sighting.palette + own_pose};
        if (!assets_->has_morphs) {
            batch.members.push_back(member);
            continue;
        }
        Figure& figure = list.figures.emplace_back(assets_->instanced.figure(members_[party.first + own_pose], {}));
        figure.world_from_model = member.world_from_model;
        figure.tint = member.tint;
        figure.detail = sighting.detail;
    }
}

CrowdTally Crowd::show(const CrowdView& view, DrawList& list) {
    SpriteBatch far{assets_->flipbook};
    const CrowdTally tally = look(view, far.sprites);
    if (!far.sprites.empty()) list.sprites.push_back(std::move(far));

    const auto poses_of = [&](const Sighting& sighting) {
        return view.shares_poses ? 1 : parties_[sighting.party].size;
    };
    const std::shared_ptr<const Model>& model = assets_->instanced.model();
    std::array<CrowdBatch, detail_levels> batches;
    std::array<std::size_t, detail_levels> palettes{};
    for (const Sighting& sighting : sightings_) palettes[sighting.detail] += poses_of(sighting);
    for (int level = 0; level < detail_levels; ++level) {
        batches[level] = {model, level, std::vector<Affine>(palettes[level] * model->skin.size())};
    }

    in_parallel(sightings_.size(), 32, [&](std::size_t index) {
        const Sighting& sighting = sightings_[index];
        pose(sighting, poses_of(sighting), batches[sighting.detail].palettes);
    });
    for (const Sighting& sighting : sightings_) add_members(sighting, view, batches[sighting.detail], list);
    for (CrowdBatch& batch : batches) {
        if (!batch.members.empty()) list.crowds.push_back(std::move(batch));
    }
    return tally;
}

}  // namespace sinew
