#include "anim/physics/simulation.h"

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpring2Constraint.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "anim/physics/contacts.h"

namespace sinew {
namespace {

constexpr int solver_iterations = 24;
constexpr float joint_correction = 0.5f;  ///< The share of a joint's gap that is closed in each step.
constexpr float limit_correction = 0.15f;
constexpr float skin_friction = 0.2f;

btVector3 to_bullet(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

btTransform to_bullet(const glm::quat& rotation, const glm::vec3& position) {
    return btTransform(btQuaternion(rotation.x, rotation.y, rotation.z, rotation.w), to_bullet(position));
}

glm::vec3 to_glm(const btVector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

std::unique_ptr<btRigidBody> make_body() {
    auto body = std::make_unique<btRigidBody>(0.0f, nullptr, nullptr);
    body->setFlags(0);  // No gyroscopic force: a part's inertia is the same about every axis.
    return body;
}

/// Makes room for the largest step now, so that no step allocates.
class Solver final : public btSequentialImpulseConstraintSolver {
public:
    void reserve(int parts, int contacts) {
        constexpr int max_rows_a_joint = 12;
        m_tmpSolverBodyPool.reserve(parts + 2);
        m_tmpConstraintSizesPool.reserve(parts);
        m_tmpSolverNonContactConstraintPool.reserve(max_rows_a_joint * parts);
        m_orderNonContactConstraintPool.reserve(max_rows_a_joint * parts);
        m_tmpSolverContactConstraintPool.reserve(contacts);
        m_orderTmpConstraintPool.reserve(contacts);
        m_tmpSolverContactFrictionConstraintPool.reserve(2 * contacts);
        m_orderFrictionConstraintPool.reserve(2 * contacts);
    }
};

}  // namespace

/// Bullet's collision world is not used: the ground is a callback, and that world's caches cannot be copied.
class Simulation::World {
public:
    explicit World(const Anatomy& anatomy) : anatomy_(anatomy), manifolds_(max_contacts(anatomy)) {
        for (const RigidPart& part : anatomy.parts) {
            body_list_.push_back(bodies_.emplace_back(make_body()).get());
            if (part.parent >= 0) add_joint(part);
        }
        contacts_.reserve(manifolds_.size());
        for (btPersistentManifold& manifold : manifolds_) manifold_list_.push_back(&manifold);
        solver_.reserve(static_cast<int>(bodies_.size()), static_cast<int>(manifolds_.size()));
        info_.m_numIterations = solver_iterations;
        info_.m_solverMode =
            SOLVER_SIMD | SOLVER_USE_2_FRICTION_DIRECTIONS | SOLVER_DISABLE_VELOCITY_DEPENDENT_FRICTION_DIRECTION;
        info_.m_splitImpulsePenetrationThreshold = -0.01f * anatomy.size;
    }

    void step(std::span<PartState> parts, const StepSettings& settings) {
        for (std::size_t index = 0; index < parts.size(); ++index) load_body(index, parts[index]);
        for (std::size_t index = 1; index < parts.size(); ++index) load_joint(index, parts, settings);
        find_contacts(anatomy_, parts, settings, contacts_);
        for (std::size_t index = 0; index < contacts_.size(); ++index)
            load_contact(manifolds_[index], contacts_[index]);

        info_.m_timeStep = settings.seconds;
        solver_.solveGroup(body_list_.data(), static_cast<int>(body_list_.size()), manifold_list_.data(),
                           static_cast<int>(contacts_.size()), joint_list_.data(), static_cast<int>(joint_list_.size()),
                           info_, nullptr, nullptr);

        for (std::size_t index = 0; index < parts.size(); ++index) {
            const btRigidBody& body = *bodies_[index];
            btTransform next;
            bodies_[index]->predictIntegratedTransform(settings.seconds, next);
            const btQuaternion turn = next.getRotation();
            parts[index].motion = {to_glm(next.getOrigin()), glm::quat(turn.w(), turn.x(), turn.y(), turn.z()),
                                   to_glm(body.getLinearVelocity()), to_glm(body.getAngularVelocity())};
        }
    }

    glm::vec3 excess(int index, const glm::quat& parent, const glm::quat& child) {
        btGeneric6DofSpring2Constraint& joint = *joints_[index - 1];
        joint.calculateTransforms(to_bullet(parent, glm::vec3(0.0f)), to_bullet(child, glm::vec3(0.0f)));
        const glm::vec3 angles(joint.getAngle(0), joint.getAngle(1), joint.getAngle(2));
        return glm::max(glm::abs(angles) - anatomy_.parts[index].limit.reach, 0.0f);
    }

private:
    void add_joint(const RigidPart& part) {
        auto joint = std::make_unique<btGeneric6DofSpring2Constraint>(
            *bodies_[part.parent], *bodies_.back(), to_bullet(part.limit.centre * part.limit.axes, glm::vec3(0.0f)),
            to_bullet(part.limit.axes, -part.centre), RO_XYZ);
        for (int axis = 0; axis < 3; ++axis) {
            joint->setParam(BT_CONSTRAINT_STOP_ERP, joint_correction, axis);
            joint->setParam(BT_CONSTRAINT_STOP_ERP, limit_correction, 3 + axis);
            joint->enableMotor(3 + axis, true);  // At speed 0 it is the joint's friction.
        }
        joint_list_.push_back(joints_.emplace_back(std::move(joint)).get());
    }

    void load_body(std::size_t index, const PartState& state) {
        const RigidPart& part = anatomy_.parts[index];
        btRigidBody& body = *bodies_[index];
        body.setMassProps(state.is_held ? 0.0f : part.mass, to_bullet(glm::vec3(state.is_held ? 0.0f : part.inertia)));
        body.setCollisionFlags(state.is_held ? btCollisionObject::CF_KINEMATIC_OBJECT : 0);
        body.setCenterOfMassTransform(to_bullet(state.motion.rotation, state.motion.centre));
        body.setLinearVelocity(to_bullet(state.motion.velocity));
        body.setAngularVelocity(to_bullet(state.motion.spin));
    }

    void load_joint(std::size_t index, std::span<const PartState> parts, const StepSettings& settings) {
        const RigidPart& part = anatomy_.parts[index];
        btGeneric6DofSpring2Constraint& joint = *joints_[index - 1];
        joint.setEnabled(!parts[index].is_held || !parts[part.parent].is_held);
        joint.getFrameOffsetA().setOrigin(to_bullet(parts[index].anchor - anatomy_.parts[part.parent].centre));
        const glm::vec3 reach = glm::min(part.limit.reach + parts[index].slack, 0.99f * pi);
        joint.setAngularLowerLimit(to_bullet(-reach));
        joint.setAngularUpperLimit(to_bullet(reach));
        for (int axis = 3; axis < 6; ++axis) joint.setMaxMotorForce(axis, settings.stiffness * part.leverage * gravity);
    }

    void load_contact(btPersistentManifold& manifold, const Contact& contact) {
        manifold.setNumContacts(0);
        manifold.setBodies(bodies_[contact.part].get(),
                           contact.other < 0 ? ground_.get() : bodies_[contact.other].get());
        manifold.setContactProcessingThreshold(BT_LARGE_FLOAT);
        btManifoldPoint point(btVector3(0, 0, 0), btVector3(0, 0, 0), to_bullet(contact.normal), contact.distance);
        point.m_positionWorldOnA = to_bullet(contact.point);
        point.m_positionWorldOnB = to_bullet(contact.point - contact.normal * contact.distance);
        point.m_combinedFriction = contact.other < 0 ? anatomy_.friction : skin_friction;
        manifold.addManifoldPoint(point, true);
    }

    const Anatomy& anatomy_;
    std::unique_ptr<btRigidBody> ground_ = make_body();
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btGeneric6DofSpring2Constraint>> joints_;  ///< For each part after the first.
    std::vector<Contact> contacts_;
    std::vector<btPersistentManifold> manifolds_;  ///< One for each contact.

    // The same again, as the solver takes them.
    std::vector<btCollisionObject*> body_list_;
    std::vector<btTypedConstraint*> joint_list_;
    std::vector<btPersistentManifold*> manifold_list_;

    Solver solver_;
    btContactSolverInfo info_;
};

Simulation::Simulation(std::shared_ptr<const Anatomy> anatomy)
    : anatomy_(std::move(anatomy)), world_(std::make_unique<World>(*anatomy_)) {}

Simulation::~Simulation() = default;

void Simulation::step(std::span<PartState> parts, const StepSettings& settings) noexcept {
    world_->step(parts, settings);
}

glm::vec3 Simulation::excess(int index, const glm::quat& parent, const glm::quat& child) noexcept {
    return world_->excess(index, parent, child);
}

}  // namespace sinew
