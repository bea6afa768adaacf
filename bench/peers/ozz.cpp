// ozz-animation at its best: keys thinned to Sinew's tolerance, seek frames for random sampling, a sampling context for
// each character and clip so that forward play is cheap, and one set of scratch poses for each thread.
#include <algorithm>
#include <array>
#include <cmath>

#include <ozz/animation/offline/additive_animation_builder.h>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/base/memory/allocator.h>
#include <ozz/base/span.h>

#include "bench/peers.h"
#include "sinew/error.h"
#include "sinew/maths.h"

namespace sinew::bench {
namespace {

namespace offline = ozz::animation::offline;
using ozz::animation::Animation;
using ozz::animation::BlendingJob;
using ozz::animation::SamplingJob;
using ozz::math::Float4x4;
using Pose = std::vector<ozz::math::SoaTransform>;

constexpr std::size_t max_clips = 5;
constexpr float seek_interval = 0.1f;  // Seconds.
constexpr float tolerance = 1e-4f;     // Metres; what `sinew bake` keeps to.
constexpr float shell = 0.03f;         // Metres from each joint at which its error is measured.

void require(bool has_worked) {
    if (!has_worked) throw Error("ozz-animation refused the workload");
}

ozz::math::Transform to_ozz(const Transform& from) {
    return {{from.translation.x, from.translation.y, from.translation.z},
            {from.rotation.x, from.rotation.y, from.rotation.z, from.rotation.w},
            {from.scale.x, from.scale.y, from.scale.z}};
}

/// Adds up what ozz allocates while it lives.
class Tally final : public ozz::memory::Allocator {
public:
    Tally() : usual_(ozz::memory::SetDefaulAllocator(this)) {}
    ~Tally() override { ozz::memory::SetDefaulAllocator(usual_); }

    void* Allocate(std::size_t size, std::size_t alignment) override {
        bytes += size;
        return usual_->Allocate(size, alignment);
    }
    void Deallocate(void* block) override { usual_->Deallocate(block); }

    std::size_t bytes = 0;

private:
    ozz::memory::Allocator* usual_;
};

class Ozz final : public Runtime {
public:
    explicit Ozz(const Workload& workload) {
        offline::RawSkeleton raw;
        add_children(workload.skeleton, no_joint, raw.roots);
        skeleton_ = offline::SkeletonBuilder()(raw);
        require(skeleton_ != nullptr);
        for (const SkinSlot& slot : workload.skin) {
            const glm::mat4 matrix = to_mat4(slot.joint_from_bind);
            Float4x4& bind = binds_.emplace_back();
            for (int column = 0; column < 4; ++column)
                bind.cols[column] = ozz::math::simd_float4::LoadPtrU(&matrix[column].x);
            skin_joints_.push_back(static_cast<int>(std::ranges::find(order_, slot.joint) - order_.begin()));
        }
        for (const RawClip& clip : workload.clips) {
            const offline::RawAnimation keys = keys_of(clip);
            offline::RawAnimation difference;
            require(offline::AdditiveAnimationBuilder()(keys, &difference));
            clips_.push_back(build(keys));
            seekable_clips_.push_back(build(keys, seek_interval));
            differences_.push_back(build(difference));
            durations_.push_back(keys.duration);
        }
    }

    [[nodiscard]] std::shared_ptr<Crowd> spawn(std::span<const Part> parts,
                                               std::span<const float> mask) const override {
        return std::make_shared<Players>(*this, parts, mask);
    }

    [[nodiscard]] std::function<void()> sampler(int clip, std::vector<float> shares) const override {
        const auto context = std::make_shared<SamplingJob::Context>(skeleton_->num_joints());
        return [this, clip, context, shares = std::move(shares), pose = Pose(skeleton_->num_soa_joints())]() mutable {
            for (const float share : shares) sample(*seekable_clips_[clip], share, *context, pose);
        };
    }

    [[nodiscard]] std::vector<glm::vec3> positions(int clip, float share) const override {
        SamplingJob::Context context(skeleton_->num_joints());
        Pose pose(skeleton_->num_soa_joints());
        std::vector<Float4x4> model(order_.size());
        sample(*clips_[clip], share, context, pose);
        to_model(pose, model);
        std::vector<glm::vec3> result(order_.size());
        for (std::size_t joint = 0; joint < order_.size(); ++joint) {
            ozz::math::Store3PtrU(model[joint].cols[3], &result[order_[joint]].x);
        }
        return result;
    }

private:
    class Players final : public Crowd {
    public:
        Players(const Ozz& runtime, std::span<const Part> parts, std::span<const float> mask)
            : runtime_(runtime),
              parts_(parts.begin(), parts.end()),
              clips_each_(parts[0].clips.size() + (parts[0].masked_clip < 0 ? 0 : 2)),
              contexts_(parts.size() * clips_each_),
              palettes_(parts.size() * runtime.binds_.size()) {
            const Tally tally;
            for (SamplingJob::Context& context : contexts_) context.Resize(runtime.skeleton_->num_joints());
            context_bytes_ = tally.bytes / parts.size();
            for (std::size_t first = 0; first < mask.size(); first += 4) {
                const auto at = [&](std::size_t lane) {
                    return first + lane < mask.size() ? mask[runtime.order_[first + lane]] : 0.0f;
                };
                masked_.push_back({ozz::math::simd_float4::Load(at(0), at(1), at(2), at(3))});
                unmasked_.push_back({ozz::math::simd_float4::one() - masked_.back().value});
            }
        }

        void advance(std::size_t first, std::size_t end) override {
            thread_local std::array<Pose, max_clips + 1> poses;
            thread_local std::vector<Float4x4> model;
            if (model.size() != runtime_.order_.size()) {
                poses.fill(Pose(runtime_.skeleton_->num_soa_joints()));
                model.resize(runtime_.order_.size());
            }
            Float4x4* palette = palettes_.data() + first * runtime_.binds_.size();
            for (std::size_t index = first; index < end; ++index) {
                blend(parts_[index], &contexts_[index * clips_each_], poses);
                runtime_.to_model(poses.back(), model);
                for (std::size_t slot = 0; slot < runtime_.binds_.size(); ++slot) {
                    *palette++ = model[runtime_.skin_joints_[slot]] * runtime_.binds_[slot];
                }
            }
        }

        [[nodiscard]] std::size_t bytes_each() const override {
            return context_bytes_ + clips_each_ * sizeof(SamplingJob::Context) +
                   runtime_.binds_.size() * sizeof(Float4x4);
        }

    private:
        /// A vector type loses its attributes as a template argument.
        struct Weights {
            ozz::math::SimdFloat4 value;
        };

        static void set_mask(BlendingJob::Layer& layer, const std::vector<Weights>& weights) {
            if (!weights.empty()) layer.joint_weights = {&weights[0].value, weights.size()};
        }

        void blend(Part& part, SamplingJob::Context* contexts, std::span<Pose> poses) const {
            part.phase += frame_seconds / period_of(part, runtime_.durations_);
            part.phase -= std::floor(part.phase);
            std::array<BlendingJob::Layer, max_clips> layers;
            std::size_t count = 0;
            const auto add_layer = [&](const Animation& clip, float weight) -> BlendingJob::Layer& {
                sample(clip, part.phase, contexts[count], poses[count]);
                layers[count].weight = weight;
                layers[count].transform = ozz::make_span(poses[count]);
                return layers[count++];
            };
            for (std::size_t index = 0; index < part.clips.size(); ++index) {
                set_mask(add_layer(*runtime_.clips_[part.clips[index]], part.weights[index]), unmasked_);
            }
            if (part.masked_clip >= 0) set_mask(add_layer(*runtime_.clips_[part.masked_clip], 1.0f), masked_);

            BlendingJob job;
            job.layers = {layers.data(), count};
            if (part.additive_clip >= 0)
                job.additive_layers = {&add_layer(*runtime_.differences_[part.additive_clip], 1.0f), 1};
            job.rest_pose = runtime_.skeleton_->joint_rest_poses();
            job.output = ozz::make_span(poses.back());
            require(job.Run());
        }

        const Ozz& runtime_;
        std::vector<Part> parts_;
        std::size_t clips_each_;
        std::size_t context_bytes_ = 0;
        std::vector<SamplingJob::Context> contexts_;
        std::vector<Float4x4> palettes_;
        std::vector<Weights> masked_;
        std::vector<Weights> unmasked_;
    };

    /// ozz numbers joints depth first, which is the order in which they are added here.
    void add_children(const Skeleton& skeleton, int parent, offline::RawSkeleton::Joint::Children& children) {
        for (int joint = parent + 1; joint < skeleton.joint_count(); ++joint) {
            if (skeleton.parents[joint] != parent) continue;
            order_.push_back(joint);
            offline::RawSkeleton::Joint& added = children.emplace_back();
            added.name = skeleton.names[joint].c_str();
            added.transform = to_ozz(skeleton.rest[joint]);
            add_children(skeleton, joint, added.children);
        }
    }

    [[nodiscard]] offline::RawAnimation keys_of(const RawClip& clip) const {
        offline::RawAnimation keys;
        keys.duration = std::max(clip.duration, frame_seconds);
        for (const int joint : order_) {
            offline::RawAnimation::JointTrack& track = keys.tracks.emplace_back();
            for (int frame = 0; frame < (clip.duration > 0.0f ? clip.frame_count : 1); ++frame) {
                const ozz::math::Transform local = to_ozz(clip.pose(frame)[joint]);
                const float time = std::min(clip.time_of(frame), keys.duration);
                track.translations.push_back({time, local.translation});
                track.rotations.push_back({time, local.rotation});
                track.scales.push_back({time, local.scale});
            }
        }
        return keys;
    }

    [[nodiscard]] ozz::unique_ptr<Animation> build(const offline::RawAnimation& keys,
                                                   float iframe_interval = 0.0f) const {
        offline::RawAnimation thinned;
        offline::AnimationOptimizer optimiser;
        optimiser.setting = {tolerance, shell};
        require(optimiser(keys, *skeleton_, &thinned));
        offline::AnimationBuilder builder;
        builder.iframe_interval = iframe_interval;
        ozz::unique_ptr<Animation> built = builder(thinned);
        require(built != nullptr);
        return built;
    }

    static void sample(const Animation& clip, float share, SamplingJob::Context& context, Pose& pose) {
        SamplingJob job;
        job.animation = &clip;
        job.context = &context;
        job.ratio = share;
        job.output = ozz::make_span(pose);
        require(job.Run());
    }

    void to_model(const Pose& pose, std::vector<Float4x4>& model) const {
        ozz::animation::LocalToModelJob job;
        job.skeleton = skeleton_.get();
        job.input = ozz::make_span(pose);
        job.output = ozz::make_span(model);
        require(job.Run());
    }

    std::vector<int> order_;  ///< Our joint for each of ozz's.
    ozz::unique_ptr<ozz::animation::Skeleton> skeleton_;
    std::vector<int> skin_joints_;
    std::vector<Float4x4> binds_;
    std::vector<ozz::unique_ptr<Animation>> clips_;
    std::vector<ozz::unique_ptr<Animation>> seekable_clips_;
    std::vector<ozz::unique_ptr<Animation>> differences_;
    std::vector<float> durations_;
};

}  // namespace

std::shared_ptr<const Runtime> make_ozz(const Workload& workload) {
    return std::make_shared<Ozz>(workload);
}

}  // namespace sinew::bench
