#include <algorithm>
#include <random>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "app/scene/crowd/crowd.h"
#include "bench/stage.h"
#include "bench/wanderers.h"
#include "compress/compress.h"
#include "project/bake.h"
#include "sinew/maths.h"
#include "sinew/pack.h"
#include "sinew/sampler.h"
#include "tests/support/temp_folder.h"

namespace sinew::bench {
namespace {

using StagePointer = std::shared_ptr<const Stage>;
using Range = tbb::blocked_range<std::size_t>;
using Step = std::function<void(const Range&, Workspace&)>;
template <class T>
using PerThread = tbb::enumerable_thread_specific<T>;

constexpr std::size_t crowd_size = 10'000;
constexpr std::size_t batch_size = 128;

/// The peers cost too much memory and time beyond this, and show nothing new.
constexpr std::size_t max_for_peers = 10'000;

void time_peers(Suite& suite, const StagePointer& stage, const std::string& row, const Staging& staging,
                std::size_t count) {
    for (const NamedRuntime& peer : stage->peers) {
        suite.time(row, peer.name, count, [stage, &peer, staging, count] {
            return
                [crowd = peer.runtime->spawn(staging.parts(count), staging.mask), count] { crowd->advance(0, count); };
        });
    }
}

void time_frames(Suite& suite, const StagePointer& stage, const std::string& name, std::size_t count,
                 const std::function<Staging()>& make_staging) {
    const std::string row = name + "/" + std::to_string(count);
    if (!suite.wants(row)) return;
    const Staging staging = make_staging();
    suite.time(row, "sinew", count, [staging, count] {
        return [instances = staging.instances(count),
                workspace = std::make_shared<Workspace>(staging.character)]() mutable {
            advance(instances, frame_seconds, *workspace);
        };
    });
    if (count <= max_for_peers) time_peers(suite, stage, row, staging, count);
}

/// What a game gets by following the README: a baked pack, its whole graph, and a `Controller`. The peers have no graph
/// and no modifiers, so theirs is the bare frame of two clips either way.
void time_shipped(Suite& suite, const StagePointer& stage, const Subject& subject) {
    const auto pack = std::make_shared<std::optional<Character>>();
    const auto shipped = [pack, &subject] {
        if (*pack) return **pack;
        const test::TempFolder folder;
        bake_project(subject.project, folder / "shipped.sinew", default_precision);
        return pack->emplace(load_pack(folder / "shipped.sinew"));
    };
    for (const bool modifiers : {true, false}) {
        for (const std::size_t count : {1, 1000}) {
            const std::string row = (modifiers ? "shipped/" : "shipped_bare/") + std::to_string(count);
            suite.time(row, "sinew", count, [=] { return wanderers(shipped(), count, modifiers); });
            time_peers(suite, stage, row, stage->locomotion(), count);
        }
    }
}

/// Every character is given a new speed on every frame, so no weight is ever steady.
void time_steered_frames(Suite& suite, const StagePointer& stage) {
    constexpr std::size_t count = 1000;
    const Staging staging = stage->locomotion();
    suite.time("steered/1000", "sinew", count, [staging] {
        return [staging, instances = staging.instances(count),
                workspace = std::make_shared<Workspace>(staging.character), chance = 0.0f]() mutable {
            for (Instance& instance : instances) staging.direct(instance, chance = glm::fract(chance + 0.618034f));
            advance(instances, frame_seconds, *workspace);
        };
    });
    time_peers(suite, stage, "steered/1000", staging, count);
}

void time_sampling(Suite& suite, const StagePointer& stage) {
    std::mt19937 random(1);
    std::vector<float> shares(1024);
    for (float& share : shares) share = std::uniform_real_distribution(0.0f, 1.0f)(random);
    const int clip = stage->order[0];
    suite.time("sample/random", "sinew", shares.size(), [stage, shares, clip] {
        return [sampler = std::make_shared<Sampler>(stage->character), shares, clip] {
            const float duration = sampler->duration(ClipId{clip});
            for (const float share : shares) sampler->sample(ClipId{clip}, share * duration);
        };
    });
    for (const NamedRuntime& peer : stage->peers) {
        suite.time("sample/random", peer.name, shares.size(),
                   [stage, &peer, shares, clip] { return peer.runtime->sampler(clip, shares); });
    }
}

/// The worst joint of the two blended clips, against slerp on their full-precision keys.
void note_errors(Suite& suite, const Stage& stage) {
    const Skeleton& skeleton = stage.workload.skeleton;
    Sampler sampler(stage.character);
    std::vector<Transform> pose(skeleton.joint_count());
    std::vector<float> worst(1 + stage.peers.size());
    for (const int clip : {stage.order[0], stage.order[1]}) {
        for (int step = 0; step <= 200; ++step) {
            const float share = static_cast<float>(step) / 200.0f;
            const float time = share * stage.workload.clips[clip].duration;
            stage.workload.clips[clip].sample(time, pose);
            const std::vector<Affine> exact = to_model_space(skeleton, pose);
            sampler.sample(ClipId{clip}, time);
            for (int joint = 0; joint < skeleton.joint_count(); ++joint)
                pose[joint] = sampler.local_transform(JointId{joint});

            std::vector<std::vector<glm::vec3>> positions(1);
            for (const Affine& joint : to_model_space(skeleton, pose)) positions[0].push_back(joint.translation());
            for (const NamedRuntime& peer : stage.peers) positions.push_back(peer.runtime->positions(clip, share));
            for (std::size_t who = 0; who < worst.size(); ++who) {
                for (std::size_t joint = 0; joint < exact.size(); ++joint) {
                    worst[who] = std::max(worst[who], glm::distance(positions[who][joint], exact[joint].translation()));
                }
            }
        }
    }
    for (std::size_t who = 0; who < worst.size(); ++who) {
        suite.note("error", (who == 0 ? "sinew" : stage.peers[who - 1].name) + "_mm", 1000.0 * worst[who]);
    }
}

void note_state(Suite& suite, const Stage& stage) {
    const Staging staging = stage.locomotion();
    suite.note("state", "sinew_bytes", static_cast<double>(Instance(stage.character).size_in_bytes()));
    for (const NamedRuntime& peer : stage.peers) {
        suite.note("state", peer.name + "_bytes",
                   static_cast<double>(peer.runtime->spawn(staging.parts(1), {})->bytes_each()));
    }
}

Suite::Work on_threads(int threads, Suite::Work work) {
    return [arena = std::make_shared<tbb::task_arena>(threads), work = std::move(work)] { arena->execute(work); };
}

/// `make_step` is called for each timing. What it makes advances a range of a crowd on the calling thread.
void time_on_two_threads_and_one(Suite& suite, const std::string& row, const Character& character,
                                 const std::function<Step()>& make_step) {
    for (const int threads : {2, 1}) {
        const auto prepare = [character, make_step, threads] {
            return on_threads(threads,
                              [step = make_step(), spaces = std::make_shared<PerThread<Workspace>>(character)] {
                                  tbb::parallel_for(Range(0, crowd_size, batch_size),
                                                    [&](const Range& range) { step(range, spaces->local()); });
                              });
        };
        suite.time(row, threads == 2 ? "sinew" : "one_thread", crowd_size, prepare, Suite::Clock::wall);
    }
}

void time_threads(Suite& suite, const StagePointer& stage) {
    const Staging staging = stage->locomotion();
    time_on_two_threads_and_one(suite, "threads/10000", staging.character, [staging] {
        const auto crowd = std::make_shared<std::vector<Instance>>(staging.instances(crowd_size));
        return [crowd](const Range& range, Workspace& workspace) {
            advance(std::span(*crowd).subspan(range.begin(), range.size()), frame_seconds, workspace);
        };
    });
    // Each thread plays a few instances of its own over and over, so it shares nothing and stays in its caches.
    // That shows what the machine gives two threads: two virtual cores may be halves of one real core.
    time_on_two_threads_and_one(suite, "threads/apart", staging.character, [staging] {
        constexpr std::size_t few = 32;
        const auto own = std::make_shared<PerThread<std::vector<Instance>>>(staging.instances(few));
        return [own](const Range& range, Workspace& workspace) {
            const std::span instances = own->local();
            for (std::size_t done = 0; done < range.size(); done += instances.size())
                advance(instances.first(std::min(instances.size(), range.size() - done)), frame_seconds, workspace);
        };
    });
}

/// The crowd scene with everything on, up to the draw list, on two threads.
void time_crowd(Suite& suite, const StagePointer& stage) {
    const auto prepare = [stage] {
        const auto crowd = std::make_shared<Crowd>(stage->project.character,
                                                   stage->project.character.description().gait_speeds(), crowd_size);
        return on_threads(2, [crowd] {
            crowd->update(frame_seconds);
            DrawList list;
            crowd->show({.camera = {.eye = {4.0f, 3.0f, 9.0f}, .target = up_axis}}, list);
        });
    };
    suite.time("crowd/10000", "sinew", crowd_size, prepare, Suite::Clock::wall);
}

}  // namespace

void add_frames(Suite& suite, const Subject& subject) {
    const auto stage = std::make_shared<const Stage>(subject);
    time_shipped(suite, stage, subject);
    for (const std::size_t count : {1, 1000, 10'000, 100'000}) {
        time_frames(suite, stage, "frame", count, [&] { return stage->locomotion(); });
    }
    time_steered_frames(suite, stage);
    time_frames(suite, stage, "feet", 1000, [&] { return stage->locomotion(true); });
    time_frames(suite, stage, "layers", 1000, [&] { return stage->layers(); });
    time_frames(suite, stage, "compressed", 1000, [&] { return stage->compressed_locomotion(); });
    time_frames(suite, stage, "library", 1000, [&] { return stage->sources(); });
    time_sampling(suite, stage);
    note_errors(suite, *stage);
    note_state(suite, *stage);
    time_threads(suite, stage);
    time_crowd(suite, stage);
}

}  // namespace sinew::bench
