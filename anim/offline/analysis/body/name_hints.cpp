#include "analysis/body/name_hints.h"

#include <algorithm>
#include <array>

#include "import/text.h"

namespace sinew {
namespace {

enum class Letter { other, lower, upper, digit };

Letter kind_of(char letter) {
    if (letter >= 'A' && letter <= 'Z') return Letter::upper;
    if (letter >= '0' && letter <= '9') return Letter::digit;
    const bool is_beyond_ascii = static_cast<unsigned char>(letter) >= 0x80;
    return (letter >= 'a' && letter <= 'z') || is_beyond_ascii ? Letter::lower : Letter::other;
}

bool starts_word(std::string_view name, std::size_t at) {
    const Letter before = at > 0 ? kind_of(name[at - 1]) : Letter::other;
    const Letter here = kind_of(name[at]);
    if (before == Letter::upper && here == Letter::upper) {
        return at + 1 < name.size() && kind_of(name[at + 1]) == Letter::lower;
    }
    return before != here && !(before == Letter::upper && here == Letter::lower);
}

template <class Test>
bool any_choice(std::string_view choices, Test test) {
    while (!choices.empty()) {
        const std::size_t length = std::min(choices.find(' '), choices.size());
        if (test(choices.substr(0, length))) return true;
        choices.remove_prefix(std::min(length + 1, choices.size()));
    }
    return false;
}

struct PartName {
    BodyPart part;
    std::string_view fragments;
};

// The first match wins, so "LeftHandThumb1" is a thumb and "ThighTwist" is a twist joint.
constexpr std::array part_names{
    PartName{BodyPart::twist, "twist roll share"},
    PartName{BodyPart::tail, "tail"},
    PartName{
        BodyPart::accessory,
        "hair skirt cape cloak coat dress breast bust antenna ribbon weapon sword shield teeth tooth fang mandible"},
    PartName{BodyPart::palm, "carpal palm inhand"},
    PartName{BodyPart::thumb, "thumb"},
    PartName{BodyPart::toe, "toe ball"},
    PartName{BodyPart::finger, "finger index middle pinky little"},
    PartName{BodyPart::foot, "foot ankle paw hoof"},
    PartName{BodyPart::shin, "calf shin knee lowerleg lowleg leglower tibia"},
    PartName{BodyPart::thigh, "thigh upleg upperleg legupper femur"},
    PartName{BodyPart::leg, "leg"},
    PartName{BodyPart::hand, "hand wrist"},
    PartName{BodyPart::forearm, "forearm lowerarm lowarm armlower elbow radius"},
    PartName{BodyPart::upper_arm, "upperarm uparm armupper humerus"},
    PartName{BodyPart::clavicle, "clav collar"},
    PartName{BodyPart::shoulder, "shoulder shldr"},
    PartName{BodyPart::arm, "arm"},
    PartName{BodyPart::hips, "hip pelvis"},
    PartName{BodyPart::neck, "neck"},
    PartName{BodyPart::head, "head"},
};

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
    const std::size_t prefix = name.find_last_of(":|");
    if (prefix != std::string_view::npos) name.remove_prefix(prefix + 1);
    std::vector<std::string> words;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (kind_of(name[at]) == Letter::other) continue;
        if (starts_word(name, at)) words.emplace_back();
        words.back() += name[at];
    }
    for (std::string& word : words) word = lower_case(word);
    return words;
}

bool is_one_of(std::string_view word, std::string_view choices) noexcept {
    return any_choice(choices, [word](std::string_view choice) { return choice == word; });
}

bool has_word(const std::vector<std::string>& words, std::string_view choices) noexcept {
    return std::any_of(words.begin(), words.end(), [choices](const auto& word) { return is_one_of(word, choices); });
}

JointHint joint_hint(std::string_view name) {
    const std::vector<std::string> words = words_of(name);
    JointHint hint;
    std::string letters;
    for (const std::string& word : words) {
        if (word == "l" || word.starts_with("left")) hint.side = 1;
        if (word == "r" || word.starts_with("right")) hint.side = -1;
        if (!is_one_of(word, "l r left right armature")) letters += word;
    }
    hint.is_control = has_word(words, "ik pole target ctrl control mch camera cam footsteps socket vb");
    hint.is_end = has_word(words, "end nub tip top site");
    for (const PartName& known : part_names) {
        if (any_choice(known.fragments, [&](auto fragment) { return letters.find(fragment) != std::string::npos; })) {
            hint.part = known.part;
            break;
        }
    }
    if (has_word(words, "ear ears fin fins")) hint.part = BodyPart::accessory;
    if (has_word(words, "wing wings")) hint.part = BodyPart::wing;
    hint.end = static_cast<int>(has_word(words, "front fore")) - static_cast<int>(has_word(words, "back hind rear"));
    if (hint.part == BodyPart::hips && hint.side != 0) hint.part = BodyPart::unknown;
    return hint;
}

}  // namespace sinew
