#include "project/built_clips.h"

#include <mutex>
#include <unordered_map>

#include "anim/platform/parallel.h"
#include "sources/sources.h"

namespace sinew {

std::shared_ptr<const BuiltClips> build_clips(const Analysis& analysis, const CharacterFile& document,
                                              const BuiltClips* earlier, const OpenOptions& options) {
    std::vector<ClipRecipe> recipes = clip_recipes(analysis, document);
    auto built = std::make_shared<BuiltClips>();
    built->skeleton = with_curves(analysis.skeleton, document);
    built->clips.resize(recipes.size());

    std::unordered_map<std::string_view, std::shared_ptr<const BuiltClip>> reusable;
    if (earlier != nullptr && earlier->skeleton.channel_names == built->skeleton.channel_names) {
        for (const auto& clip : earlier->clips) reusable[clip->clip.name] = clip;
    }
    std::vector<std::size_t> missing;
    for (std::size_t index = 0; index < recipes.size(); ++index) {
        built->clips[index] = reusable[recipes[index].steps.back().name];
        if (!built->clips[index] || built->clips[index]->recipe != recipes[index]) missing.push_back(index);
    }

    std::mutex telling;
    float done = 0.0f;
    for_each_in_parallel(missing.size(), [&](std::size_t job) {
        if (options.cancel != nullptr && *options.cancel) throw LoadCancelled();
        const ClipRecipe& recipe = recipes[missing[job]];
        PreparedClip made = make_clip(analysis, built->skeleton, recipe);
        made.clip.samples = make_clip(made.clip.name, made.raw).samples;
        measure_clip(built->skeleton, analysis.body, made.raw, made.clip);
        built->clips[missing[job]] = std::make_shared<BuiltClip>(BuiltClip{recipe, std::move(made.clip), made.facts});
        const std::scoped_lock lock(telling);
        if (options.progress)
            options.progress(++done / static_cast<float>(missing.size()), built->clips[missing[job]]->clip.file);
    });
    return built;
}

}  // namespace sinew
