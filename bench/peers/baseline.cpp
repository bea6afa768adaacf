// Animation as tutorials write it with GLM: a key search for each joint, slerp, and a recursion over 4x4 matrices.
#include <algorithm>

#include <benchmark/benchmark.h>
#include <glm/gtc/matrix_transform.hpp>

#include "bench/peers.h"
#include "sinew/maths.h"

namespace sinew::bench {
namespace {

using Pose = std::vector<Transform>;

struct Keys {
    std::vector<float> shares;
    std::vector<Transform> values;
};

Transform mix(const Transform& a, const Transform& b, float amount) {
    return {glm::mix(a.translation, b.translation, amount), glm::slerp(a.rotation, b.rotation, amount),
            glm::mix(a.scale, b.scale, amount)};
}

class Baseline final : public Runtime {
public:
    explicit Baseline(const Workload& workload) : children_(workload.skeleton.joint_count() + 1) {
        for (int joint = 0; joint < workload.skeleton.joint_count(); ++joint) {
            children_[workload.skeleton.parents[joint] + 1].push_back(joint);
        }
        for (const SkinSlot& slot : workload.skin) skin_.emplace_back(slot.joint, to_mat4(slot.joint_from_bind));
        for (const RawClip& clip : workload.clips) {
            durations_.push_back(std::max(clip.duration, frame_seconds));
            std::vector<Keys>& joints = clips_.emplace_back(clip.joint_count);
            for (int frame = 0; frame < std::max(clip.frame_count, 2); ++frame) {
                for (int joint = 0; joint < clip.joint_count; ++joint) {
                    joints[joint].shares.push_back(static_cast<float>(frame) /
                                                   static_cast<float>(std::max(clip.frame_count - 1, 1)));
                    joints[joint].values.push_back(clip.pose(std::min(frame, clip.frame_count - 1))[joint]);
                }
            }
        }
    }

    [[nodiscard]] std::shared_ptr<Crowd> spawn(std::span<const Part> parts,
                                               std::span<const float> mask) const override {
        return std::make_shared<Players>(*this, parts, mask);
    }

    [[nodiscard]] std::function<void()> sampler(int clip, std::vector<float> shares) const override {
        return [this, clip, shares = std::move(shares), pose = Pose(joints())]() mutable {
            for (const float share : shares) {
                sample(clip, share, pose);
                benchmark::DoNotOptimize(pose.data());
            }
        };
    }

    [[nodiscard]] std::vector<glm::vec3> positions(int clip, float share) const override {
        Pose pose(joints());
        std::vector<glm::mat4> model(joints());
        sample(clip, share, pose);
        place_children(no_joint, glm::mat4(1.0f), pose, model);
        std::vector<glm::vec3> result(joints());
        std::ranges::transform(model, result.begin(), [](const glm::mat4& matrix) { return glm::vec3(matrix[3]); });
        return result;
    }

private:
    class Players final : public Crowd {
    public:
        Players(const Baseline& runtime, std::span<const Part> parts, std::span<const float> mask)
            : runtime_(runtime),
              parts_(parts.begin(), parts.end()),
              mask_(mask.begin(), mask.end()),
              palettes_(parts.size() * runtime.skin_.size()) {}

        void advance(std::size_t first, std::size_t end) override {
            thread_local Pose pose;
            thread_local Pose other;
            thread_local std::vector<glm::mat4> model;
            pose.resize(runtime_.joints());
            other.resize(pose.size());
            model.resize(pose.size());
            glm::mat4* palette = palettes_.data() + first * runtime_.skin_.size();
            for (Part& part : std::span(parts_).subspan(first, end - first)) {
                blend(part, pose, other);
                runtime_.place_children(no_joint, glm::mat4(1.0f), pose, model);
                for (const auto& [joint, joint_from_bind] : runtime_.skin_) *palette++ = model[joint] * joint_from_bind;
            }
        }

        [[nodiscard]] std::size_t bytes_each() const override {
            return sizeof(Part) + runtime_.skin_.size() * sizeof(glm::mat4);
        }

    private:
        void blend(Part& part, Pose& pose, Pose& other) const {
            part.phase = glm::fract(part.phase + frame_seconds / period_of(part, runtime_.durations_));
            runtime_.sample(part.clips[0], part.phase, pose);
            float total = part.weights[0];
            for (std::size_t index = 1; index < part.clips.size(); ++index) {
                runtime_.sample(part.clips[index], part.phase, other);
                total += part.weights[index];
                for (std::size_t joint = 0; joint < pose.size(); ++joint) {
                    pose[joint] = mix(pose[joint], other[joint], part.weights[index] / total);
                }
            }
            if (part.masked_clip < 0) return;
            runtime_.sample(part.masked_clip, part.phase, other);
            for (std::size_t joint = 0; joint < pose.size(); ++joint)
                pose[joint] = mix(pose[joint], other[joint], mask_[joint]);
            runtime_.sample(part.additive_clip, part.phase, other);
            for (std::size_t joint = 0; joint < pose.size(); ++joint) {
                const Transform& reference = runtime_.clips_[part.additive_clip][joint].values[0];
                pose[joint].translation += other[joint].translation - reference.translation;
                pose[joint].rotation *= glm::conjugate(reference.rotation) * other[joint].rotation;
            }
        }

        const Baseline& runtime_;
        std::vector<Part> parts_;
        std::vector<float> mask_;
        std::vector<glm::mat4> palettes_;
    };

    [[nodiscard]] std::size_t joints() const { return children_.size() - 1; }

    void sample(int clip, float share, Pose& pose) const {
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            const Keys& keys = clips_[clip][joint];
            const auto after = std::upper_bound(keys.shares.begin() + 1, keys.shares.end() - 1, share);
            const auto next = after - keys.shares.begin();
            pose[joint] = mix(keys.values[next - 1], keys.values[next], (share - after[-1]) / (after[0] - after[-1]));
        }
    }

    void place_children(int parent, const glm::mat4& above, const Pose& pose, std::vector<glm::mat4>& model) const {
        for (const int joint : children_[parent + 1]) {
            const Transform& local = pose[joint];
            model[joint] =
                glm::scale(glm::translate(above, local.translation) * glm::mat4_cast(local.rotation), local.scale);
            place_children(joint, model[joint], pose, model);
        }
    }

    std::vector<std::vector<int>> children_;  ///< The roots, then each joint's.
    std::vector<std::pair<int, glm::mat4>> skin_;
    std::vector<std::vector<Keys>> clips_;
    std::vector<float> durations_;
};

}  // namespace

std::shared_ptr<const Runtime> make_baseline(const Workload& workload) {
    return std::make_shared<Baseline>(workload);
}

}  // namespace sinew::bench
