#pragma once

namespace sinew {

struct Actor;
struct Input;
struct Project;

/// Crouches while C or a gamepad's B is held: sets the flag `crouch`, and slows `speed` to the crouching walk's.
class Croucher {
public:
    void fit(const Project& project);

    /// Call it after whatever sets `speed`.
    void steer(Actor& actor, const Input& input);

private:
    float speed_ = 0.0f;
    bool was_held_ = false;
};

}  // namespace sinew
