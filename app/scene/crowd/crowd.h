#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "app/scene/crowd/cycles.h"
#include "app/scene/crowd/wander.h"
#include "sinew/project.h"

namespace sinew {

/// The `CrowdView::detail` that suits a GPU. 1 suits a software rasteriser.
constexpr float gpu_detail = 4.0f;

/// Each saving can be switched off, to see what it is worth.
struct CrowdView {
    Camera camera;
    float aspect = 16.0f / 9.0f;
    float detail = 1.0f;  ///< 2 keeps each level of detail out to twice the distance.
    bool culls = true;
    bool shares_poses = true;
    bool uses_levels = true;  ///< Simpler meshes, fewer evaluations and sprites.
    bool shows_levels = false;
    bool poses_on_gpu = false;  ///< All but the near members, if the character allows.
};

/// Members that are posed on the CPU use this many levels of detail, and then sprites.
constexpr int levels_before_sprites = 4;

/// What became of the members in the last `Crowd::show`.
struct CrowdTally {
    std::array<int, levels_before_sprites> meshes{};
    int sprites = 0;
    int culled = 0;
    int palettes = 0;
    int evaluated = 0;
    int planned = 0;  ///< Left to the GPU, which culls them too.
};

/// Many instances of one character, strolling about a round square, with no OpenGL. A copy goes on as the original
/// does, on any number of threads, and whatever was shown of either.
class Crowd {
public:
    /// Throws Error past `limits::crowd`.
    Crowd(const Character& character, const GaitSpeeds& speeds, int size);

    /// Moves everyone to a rebuilt character.
    void rebind(const Character& character, const GaitSpeeds& speeds);

    /// Steers and updates every member, seen or not, on oneTBB. They keep clear of `bystander`, if there is one.
    void update(double seconds, const std::optional<glm::vec3>& bystander = {});

    /// Evaluates, on oneTBB, the members that the view needs afresh, and adds all that it sees to `list`. Draw that
    /// before the crowd is next changed. While the GPU poses, this takes the same time for a crowd of any size.
    CrowdTally show(const CrowdView& view, DrawList& list);

    [[nodiscard]] std::span<const Instance> members() const noexcept { return members_; }
    [[nodiscard]] std::size_t size_in_bytes() const noexcept;

private:
    /// Members that walk abreast and in step. Most parties are of one.
    struct Party {
        int first = 0;
        int size = 1;
        Placement placement;  ///< Of its middle.
        Wanderer mind;
        Dodge dodge;
        float tempo = 1.0f;    ///< Of its clips: some take short quick steps, and some long slow ones.
        float stagger = 0.0f;  ///< From 0 to 1: spreads the parties' periodic work over frames.
        double next_thought = 0.0;
        double posed_at = -1.0;  ///< When its members were last evaluated.
    };

    struct Sighting {
        int party = 0;
        int detail = 0;
        int palette = 0;  ///< Its first, in the batch for that detail.
        int poses = 1;
        bool is_due = false;
        float modified = 0.0f;  ///< How much of what the modifiers do is shown.
    };

    /// What is worked out once for a character, and shared by copies.
    struct Assets {
        Assets(const Character& character, const GaitSpeeds& speeds);

        InstancedModel instanced;
        std::array<SampledCycle, 3> cycles;  ///< Idle, walk and run.
        std::shared_ptr<const Flipbook> flipbook;
        Bounds swept;       ///< Around every pose and its shadow, at any heading.
        float size = 1.0f;  ///< The longer of its height and its length.
        float room = 1.0f;  ///< The unit for spacing: its size, or more if it is stocky.
        bool fits_gpu = false;
        bool has_morphs = false;  ///< They move, so members cannot be drawn by palette alone.
    };

    /// Set for as long as the GPU poses. A copy starts without it, since it may write to a renderer's memory.
    struct Planning {
        Planning() = default;
        Planning(const Planning&) {}
        Planning& operator=(Planning other) noexcept {
            upload.swap(other.upload);
            looks.swap(other.looks);
            return *this;
        }

        std::shared_ptr<PlanUpload> upload;
        std::vector<std::array<std::uint32_t, 2>> looks;  ///< By member.
    };

    void add_party(const Character& character, int size, glm::vec2 place, Rng rng);
    [[nodiscard]] float speed_of(const Party& party) const noexcept;
    [[nodiscard]] float half_width_of(const Party& party) const noexcept;
    [[nodiscard]] Footing footing_of(const Party& party) const noexcept;
    [[nodiscard]] Placement placement_of(const Party& party, int rank) const noexcept;
    void take_census(const std::optional<glm::vec3>& bystander);
    void think(Party& party) noexcept;
    void advance(Party& party, double seconds, const std::optional<glm::vec3>& bystander) noexcept;
    void write_plans(const Party& party, std::span<GpuPlan> plans) const noexcept;

    [[nodiscard]] bool is_in_view(const Party& party, const Frustum& frustum) const noexcept;
    [[nodiscard]] float share_at_a_metre(const CrowdView& view) const noexcept;
    CrowdTally look(const CrowdView& view, std::vector<Sprite>& sprites);
    CrowdTally plan(const CrowdView& view, DrawList& list);
    void sight(Party& party, int level, float share, const CrowdView& view, CrowdTally& tally);
    void add_sprites(const Party& party, const CrowdView& view, std::vector<Sprite>& sprites) const;
    void pose(const Sighting& sighting, std::span<Affine> palettes);
    void add_members(const Sighting& sighting, const CrowdView& view, CrowdBatch& batch, DrawList& list) const;

    std::shared_ptr<const Assets> assets_;
    GaitSpeeds speeds_;
    std::optional<ParameterId> speed_parameter_;
    std::vector<Instance> members_;
    std::vector<Party> parties_;
    float square_radius_ = 0.0f;  ///< In multiples of `Assets::room`.
    double time_ = 0.0;

    Neighbourhood neighbourhood_;
    double census_time_ = -1.0;
    std::vector<Footing> footings_;
    std::vector<Sighting> sightings_;
    std::array<int, levels_before_sprites> palette_counts_{};
    bool shared_poses_ = true;

    std::shared_ptr<const GpuRig> rig_;  ///< Made when it is first needed.
    Planning planning_;
};

}  // namespace sinew
