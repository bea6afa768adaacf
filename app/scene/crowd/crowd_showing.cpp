// The half of `Crowd` that depends on the camera: culling, levels of detail, and evaluating what is seen.

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/scene/actor.h"
#include "app/scene/crowd/crowd.h"
#include "app/scene/crowd/in_parallel.h"
#include "renderer/flipbook.h"
#include "sinew/maths.h"
#include "sinew/modifier.h"

namespace sinew {
namespace {

constexpr int as_sprite = levels_before_sprites;

/// By level: the least share of the view's height that a member fills, and how often it is evaluated.
constexpr std::array<float, as_sprite> min_share{0.8f, 0.36f, 0.19f, 0.115f};
constexpr std::array<double, as_sprite> evaluations_a_second{1e6, 1e6, 30.0, 20.0};

/// A member that fills more of the view's height is posed on the CPU, with these.
constexpr float near_share = 0.19f;
constexpr std::array member_modifiers{"lean", "feet", "constraints", "springs"};

constexpr float strays = 12.0f;  // How far from the square a runner gets before it has turned back, in rooms.
constexpr glm::vec2 build_spread{0.12f, 0.07f};

constexpr int frames_in_a_cycle = 12;
constexpr int crowd_sprite_pixels = 96;
constexpr float height_over_width = 2.2f;  // Of a person walking.
constexpr float bounds_margin = 1.2f;      // For builds, blends, and the moments between the sampled poses.

constexpr std::array<glm::vec3, 8> member_tints{{{1.0f, 1.0f, 1.0f},
                                                 {1.0f, 0.62f, 0.48f},
                                                 {0.5f, 0.72f, 1.0f},
                                                 {0.62f, 0.9f, 0.62f},
                                                 {1.0f, 0.86f, 0.48f},
                                                 {0.48f, 0.5f, 0.56f},
                                                 {0.82f, 0.62f, 0.95f},
                                                 {0.82f, 0.76f, 0.7f}}};

glm::vec3 tint_of(int member, int level, const CrowdView& view) {
    return view.shows_levels ? level_tints[level] : member_tints[member % member_tints.size()];
}

/// Scales the width and the height. The depth stays, so that the steps still cover the root motion.
glm::vec2 build_of(int member) {
    const glm::dvec2 spread = glm::fract(member * 1.0 * glm::dvec2(0.7548776662, 0.5698402910) + 0.5);
    return 1.0f + build_spread * (2.0f * glm::vec2(spread) - 1.0f);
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
    fits_gpu =
        !has_morphs && !instanced.is_bones() && character.description().skeleton.joint_count() <= GpuRig::max_joints;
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
        sprites.push_back({at.position, at.heading, tint_of(party.first + rank, as_sprite, view), frame,
                           build_of(party.first + rank)});
    }
}

bool Crowd::is_in_view(const Party& party, const Frustum& frustum) const noexcept {
    const glm::vec3& place = party.placement.position;
    const glm::vec3 spread = half_width_of(party) * glm::vec3(1.0f, 0.0f, 1.0f);
    return frustum.touches({assets_->swept.low + place - spread, assets_->swept.high + place + spread});
}

float Crowd::share_at_a_metre(const CrowdView& view) const noexcept {
    return assets_->size / (2.0f * std::tan(0.5f * view.camera.field_of_view));
}

void Crowd::sight(Party& party, int level, float share, const CrowdView& view, CrowdTally& tally) {
    const float modified = smooth_step(near_share, 1.25f * near_share, share);
    const auto tick = [&](double time) { return std::floor(time * evaluations_a_second[level] + party.stagger); };
    // A model of bones takes its palette from the workspace, where nothing is kept.
    const bool is_due = tick(time_) != tick(party.posed_at) || modified > 0.0f || assets_->instanced.is_bones();
    if (is_due) party.posed_at = time_;
    const int poses = view.shares_poses && modified == 0.0f ? 1 : party.size;
    sightings_.push_back(
        {static_cast<int>(&party - parties_.data()), level, palette_counts_[level], poses, is_due, modified});
    palette_counts_[level] += poses;
    tally.meshes[level] += party.size;
    tally.palettes += poses;
    tally.evaluated += is_due ? poses : 0;
}

CrowdTally Crowd::look(const CrowdView& view, std::vector<Sprite>& sprites) {
    planning_ = Planning();
    const Frustum frustum(clip_from_world(view.camera, view.aspect));
    const float at_a_metre = share_at_a_metre(view);
    const bool sharing_changed = std::exchange(shared_poses_, view.shares_poses) != view.shares_poses;
    CrowdTally tally;
    sightings_.clear();
    for (Party& party : parties_) {
        if (sharing_changed) party.posed_at = -1.0;
        if (view.culls && !is_in_view(party, frustum)) {
            tally.culled += party.size;
            continue;
        }
        const float share = at_a_metre / glm::distance(party.placement.position, view.camera.eye);
        const int level = view.uses_levels ? level_for(view.detail * share) : 0;
        level == as_sprite ? add_sprites(party, view, sprites) : sight(party, level, share, view, tally);
    }
    tally.sprites = static_cast<int>(sprites.size());
    return tally;
}

CrowdTally Crowd::plan(const CrowdView& view, DrawList& list) {
    if (!rig_) rig_ = std::make_shared<GpuRig>(members_[0].character());
    if (!planning_.upload) {
        planning_.upload = std::make_shared<PlanUpload>(members_.size());
        for (int member = 0; member < std::ssize(members_); ++member)
            planning_.looks.push_back(PlannedCrowd::look(tint_of(member, 0, {}), build_of(member)));
    }
    if (!planning_.upload->has_plans()) {
        const std::span<GpuPlan> plans = planning_.upload->rewrite();
        in_parallel(parties_.size(), 128, [&](std::size_t party) { write_plans(parties_[party], plans); });
    }
    sightings_.clear();

    const Frustum frustum(clip_from_world(view.camera, view.aspect));
    const float at_a_metre = share_at_a_metre(view);
    const float reach = at_a_metre / near_share / assets_->room + 1.0f;  // With what one runs between censuses.
    CrowdTally tally;
    std::vector<int> near_members;
    for (const int index :
         neighbourhood_.parties_near(glm::vec2(view.camera.eye.x, view.camera.eye.z) / assets_->room, reach)) {
        Party& party = parties_[index];
        const float share = at_a_metre / glm::distance(party.placement.position, view.camera.eye);
        if (share <= near_share || !is_in_view(party, frustum)) continue;
        sight(party, view.uses_levels ? std::min(level_for(view.detail * share), as_sprite - 1) : 0, share, view,
              tally);
        for (int rank = 0; rank < party.size; ++rank) near_members.push_back(party.first + rank);
    }
    std::ranges::sort(near_members);
    tally.planned = static_cast<int>(members_.size() - near_members.size());
    const glm::vec3 spread = (square_radius_ + strays) * assets_->room * glm::vec3(1.0f, 0.0f, 1.0f);
    list.planned_crowds.push_back({.model = assets_->instanced.model(),
                                   .rig = rig_,
                                   .plans = planning_.upload,
                                   .left_out = std::move(near_members),
                                   .each = assets_->swept,
                                   .all = {assets_->swept.low - spread, assets_->swept.high + spread},
                                   .size = assets_->size,
                                   .detail = view.uses_levels ? view.detail / gpu_detail : 0.0f,
                                   .culls = view.culls,
                                   .shows_levels = view.shows_levels});
    return tally;
}

void Crowd::pose(const Sighting& sighting, std::span<Affine> palettes) {
    const std::size_t slots = assets_->instanced.model()->skin.size();
    for (int rank = 0; rank < sighting.poses; ++rank) {
        Instance& member = members_[parties_[sighting.party].first + rank];
        Workspace& workspace = workspace_for(member.character());
        const auto fill = [&](std::span<Affine> palette, bool is_modified) {
            if (sighting.is_due) {
                for (const char* name : member_modifiers) set_modifier_enabled(member, name, is_modified);
                member.evaluate(workspace);
            }
            assets_->instanced.fill_palette(member, workspace.model_pose(member), palette);
        };
        const std::span<Affine> palette = palettes.subspan((sighting.palette + rank) * slots, slots);
        fill(palette, sighting.modified > 0.0f);
        if (sighting.modified == 0.0f || sighting.modified == 1.0f) continue;

        // What the modifiers do fades out with distance, so that a member does not jump as it loses them.
        std::vector<Affine> plain(slots);
        fill(plain, false);
        for (std::size_t slot = 0; slot < slots; ++slot) {
            for (int row = 0; row < 3; ++row)
                palette[slot].rows[row] = glm::mix(plain[slot].rows[row], palette[slot].rows[row], sighting.modified);
        }
    }
}

void Crowd::add_members(const Sighting& sighting, const CrowdView& view, CrowdBatch& batch, DrawList& list) const {
    const Party& party = parties_[sighting.party];
    for (int rank = 0; rank < party.size; ++rank) {
        const int own_pose = rank % sighting.poses;
        const Transform build{.scale = {build_of(party.first + rank), 1.0f}};
        const CrowdMember member{to_affine(placement_of(party, rank)) * to_affine(build),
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
    palette_counts_ = {};
    const bool plans = view.poses_on_gpu && assets_->fits_gpu && !members_.empty();
    const CrowdTally tally = plans ? plan(view, list) : look(view, far.sprites);
    if (!far.sprites.empty()) list.sprites.push_back(std::move(far));

    const std::shared_ptr<const Model>& model = assets_->instanced.model();
    std::array<CrowdBatch, as_sprite> batches;
    for (int level = 0; level < as_sprite; ++level) {
        batches[level] = {model, level, std::vector<Affine>(palette_counts_[level] * model->skin.size())};
    }

    in_parallel(sightings_.size(), 16, [&](std::size_t index) {
        const Sighting& sighting = sightings_[index];
        pose(sighting, batches[sighting.detail].palettes);
    });
    for (const Sighting& sighting : sightings_) add_members(sighting, view, batches[sighting.detail], list);
    for (CrowdBatch& batch : batches) {
        if (!batch.members.empty()) list.crowds.push_back(std::move(batch));
    }
    return tally;
}

}  // namespace sinew
