#pragma once

namespace sinew {

struct Actor;
struct Input;
struct Description;

/// Crouches while C or a gamepad's B is held: sets the flag `crouch`, and slows `speed` to the crouching walk's.
class Croucher {
public:
    void fit(const Description& description);

    /// Call it after whatever sets `speed`.
    void steer(Actor& actor, const Input& input);

private:
    float speed_ = 0.0f;
    bool was_held_ = false;
};

}  // namespace sinew
