// Jolt on one thread, with its stock settings and sleep off:  jolt_ragdolls DOLLS TICKS
// DOLLS is what ../ragdolls.lua describes. Prints the milliseconds of a tick, and the joints' widest and mean gaps.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "harness.h"

using namespace JPH;

static float number(std::istream& in) {
    float value;
    in >> value;
    return value;
}

static Vec3 vector(std::istream& in) { return Vec3{number(in), number(in), number(in)}; }
static Quat rotation(std::istream& in) { return Quat{number(in), number(in), number(in), number(in)}.Normalized(); }

static BodyCreationSettings read_body(std::istream& in) {
    BodyCreationSettings body;
    body.mPosition = vector(in);
    body.mRotation = rotation(in);
    body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = number(in);
    body.mFriction = number(in);
    body.mAngularDamping = number(in);
    body.mLinearDamping = 0;
    body.mAllowSleeping = false;
    body.mObjectLayer = 1;
    StaticCompoundShapeSettings pieces; // of one piece, it makes that piece alone
    for (int count = number(in); count > 0; count--) {
        float radius = number(in);
        float half = std::max(number(in), 1e-4f);
        Vec3 position = vector(in);
        pieces.AddShape(position, rotation(in), new CapsuleShape(half, radius));
    }
    body.SetShape(pieces.Create().Get());
    return body;
}

static TwoBodyConstraint* read_joint(std::istream& in, bool is_cone, Body& parent, Body& child) {
    Vec3 pivot = vector(in);
    Quat first = rotation(in);
    Quat second = rotation(in);
    float swing = number(in), lower = number(in), upper = number(in), friction = number(in);
    if (is_cone) {
        SwingTwistConstraintSettings cone;
        cone.mPosition1 = cone.mPosition2 = pivot;
        cone.mTwistAxis1 = first.RotateAxisX();
        cone.mTwistAxis2 = second.RotateAxisX();
        cone.mPlaneAxis1 = first.RotateAxisY();
        cone.mPlaneAxis2 = second.RotateAxisY();
        cone.mNormalHalfConeAngle = cone.mPlaneHalfConeAngle = swing;
        cone.mTwistMinAngle = lower;
        cone.mTwistMaxAngle = upper;
        cone.mMaxFrictionTorque = friction;
        return cone.Create(parent, child);
    }
    HingeConstraintSettings hinge;
    hinge.mPoint1 = hinge.mPoint2 = pivot;
    hinge.mHingeAxis1 = first.RotateAxisZ();
    hinge.mHingeAxis2 = second.RotateAxisZ();
    hinge.mNormalAxis1 = first.RotateAxisX();
    hinge.mNormalAxis2 = second.RotateAxisX();
    hinge.mLimitsMin = lower;
    hinge.mLimitsMax = upper;
    hinge.mMaxFrictionTorque = friction;
    return hinge.Create(parent, child);
}

static std::vector<TwoBodyConstraint*> read_dolls(std::istream& in, PhysicsSystem& system) {
    std::vector<TwoBodyConstraint*> joints;
    std::vector<Body*> parts;
    Ref<GroupFilterTable> filter;
    unsigned doll = 0;
    for (std::string kind; in >> kind;) {
        if (kind == "doll") {
            parts.clear();
            filter = new GroupFilterTable(16);
            doll++;
        } else if (kind == "body") {
            BodyCreationSettings body = read_body(in);
            body.mCollisionGroup = CollisionGroup(filter, doll, parts.size());
            parts.push_back(system.GetBodyInterface().CreateBody(body));
            system.GetBodyInterface().AddBody(parts.back()->GetID(), EActivation::Activate);
        } else {
            int first = number(in), second = number(in);
            filter->DisableCollision(first, second);
            if (kind == "apart") continue;
            joints.push_back(read_joint(in, kind == "cone", *parts[first], *parts[second]));
            system.AddConstraint(joints.back());
        }
    }
    return joints;
}

static float gap_of(const TwoBodyConstraint* joint) {
    Vec3 first = joint->GetBody1()->GetCenterOfMassTransform() * joint->GetConstraintToBody1Matrix().GetTranslation();
    Vec3 second = joint->GetBody2()->GetCenterOfMassTransform() * joint->GetConstraintToBody2Matrix().GetTranslation();
    return (first - second).Length();
}

int main(int argc, char** argv) {
    if (argc != 3) return std::fputs("usage: DOLLS TICKS\n", stderr), 2;
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    BroadPhaseLayerInterfaceTable layers{2, 2};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    TempAllocatorImpl scratch{1 << 29};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    for (int layer : {0, 1}) layers.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer));
    system.Init(1 << 14, 0, 1 << 18, 1 << 17, layers, broad_filter, pair_filter);
    BodyCreationSettings floor(new BoxShape(Vec3(100, 1, 100)), RVec3(0, -1, 0), Quat::sIdentity(), EMotionType::Static, 0);
    floor.mFriction = 0.8f;
    system.GetBodyInterface().CreateAndAddBody(floor, EActivation::DontActivate);
    std::ifstream in = open_or_exit(argv[1]);
    std::vector<TwoBodyConstraint*> joints = read_dolls(in, system);
    system.OptimizeBroadPhase();
    int ticks = std::atoi(argv[2]);
    double ns = 0, worst = 0, sum = 0;
    for (int tick = 0; tick < ticks; tick++) {
        double begin = cpu_ns();
        system.Update(kDt, 1, &scratch, &jobs);
        ns += cpu_ns() - begin;
        for (const TwoBodyConstraint* joint : joints) {
            worst = std::max<double>(worst, gap_of(joint));
            sum += gap_of(joint);
        }
    }
    std::printf("%.3f ms a tick, %.3f mm at most, %.3f on average\n", ns / 1e6 / ticks, 1e3 * worst, 1e3 * sum / ticks / joints.size());
    return 0;
}
