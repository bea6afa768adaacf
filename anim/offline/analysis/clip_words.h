#pragma once

#include <string_view>

/// What clips are commonly called. Each is a list for `has_word`.
namespace sinew::clip_words {

constexpr std::string_view walk =
    "walk walking walks walkcycle walkforward stroll caminar marche gehen 走 走路 行走 歩き";
constexpr std::string_view run = "run running runs runcycle runforward gallop correr course rennen 跑 跑步 奔跑 走り";
constexpr std::string_view jog = "jog jogging trot";
constexpr std::string_view sprint = "sprint sprinting dash";
constexpr std::string_view idle = "idle idling idles 待机 待機";
constexpr std::string_view stand = "stand standing wait waiting breathe breathing";
constexpr std::string_view crouch = "crouch crouching crouched sneak sneaking duck";
constexpr std::string_view jump = "jump jumping";
constexpr std::string_view aim = "aim aiming";
constexpr std::string_view back = "back backward backwards bwd reverse";
constexpr std::string_view side = "strafe strafing left right side sideways";
constexpr std::string_view pose = "tpose apose pose bind bindpose static";

/// Ways of getting about with no foot on the ground, and other ways of a creature's.
constexpr std::string_view floating = "fly flying flight flap hover hovering float floating swim swimming";
constexpr std::string_view moving = "move moving forward locomotion crawl crawling slither hop hopping";

constexpr std::string_view other_action =
    "jump jumping fall falling swim swimming fly flying crawl crawling climb climbing stairs ladder roll dodge attack "
    "bite punch kick hit death dead die dying dance dancing sit sitting lie eat eating push pull turn turning wave "
    "waving cheer clapping up";
constexpr std::string_view filler =
    "loop looping cycle fwd forward forwards front anim animation action clip take in place inplace ip rm root motion "
    "normal neutral default standard basic base unarmed fbx";

}  // namespace sinew::clip_words
