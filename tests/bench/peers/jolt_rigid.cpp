// Jolt's PhysicsSystem with its stock settings, and sleep off.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "rigid_scene.h"

#include <memory>

using namespace JPH;

struct World {
    BroadPhaseLayerInterfaceTable layers{2, 2};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    TempAllocatorImpl scratch{1 << 28};
    std::unique_ptr<JobSystem> jobs;
    PhysicsSystem system;
    std::vector<BodyID> bodies;

    BodyID add(const Shape* shape, EMotionType motion, Point at) {
        BodyCreationSettings body(shape, RVec3(at.x, at.y, at.z), Quat::sIdentity(), motion, motion != EMotionType::Static);
        body.mFriction = 0.5f;
        body.mLinearDamping = body.mAngularDamping = 0;
        body.mAllowSleeping = false;
        body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = 1;
        return system.GetBodyInterface().CreateAndAddBody(body, EActivation::Activate);
    }

    World(const Mesh& mesh, const std::vector<Drop>& drops, int threads) {
        if (threads == 1) jobs = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
        else jobs = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
        for (int layer : {0, 1}) layers.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer));
        system.Init(drops.size() + 1, 0, 16 * drops.size(), 8 * drops.size(), layers, broad_filter, pair_filter);
        VertexList vertices;
        IndexedTriangleList triangles;
        for (Point v : mesh.vertices) vertices.emplace_back(v.x, v.y, v.z);
        for (auto [a, b, c] : mesh.triangles) triangles.emplace_back(a, b, c, 0);
        add(MeshShapeSettings(vertices, triangles).Create().Get(), EMotionType::Static, {0, 0, 0});
        Array<Vec3> corners;
        for (Point v : HULL) corners.emplace_back(v.x, v.y, v.z);
        RefConst<Shape> shapes[] = {new BoxShape(Vec3::sReplicate(.4f)), new SphereShape(.4f), new CapsuleShape(.3f, .3f),
                                    ConvexHullShapeSettings(corners).Create().Get().GetPtr()};
        for (Drop d : drops) bodies.push_back(add(shapes[d.kind], EMotionType::Dynamic, d.at));
        system.OptimizeBroadPhase();
    }

    void step() { system.Update(kDt, 1, &scratch, jobs.get()); }
    float height(size_t i) const { return system.GetBodyInterface().GetPosition(bodies[i]).GetY(); }
};

int main(int argc, char** argv) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    return run<World>(argc, argv);
}
