// Bullet's btDiscreteDynamicsWorld with its stock settings, and sleep off.
#include <btBulletDynamicsCommon.h>

#include "rigid_scene.h"

struct World {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
    std::vector<btRigidBody*> bodies;

    btRigidBody* add(btCollisionShape* shape, float mass, Point at) {
        btVector3 inertia(0, 0, 0);
        if (mass > 0) shape->calculateLocalInertia(mass, inertia);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape, inertia);
        info.m_startWorldTransform.setOrigin({at.x, at.y, at.z});
        info.m_friction = std::sqrt(0.5f);  // Bullet multiplies the two
        auto* body = new btRigidBody(info);
        if (mass > 0) body->setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(body);
        return body;
    }

    World(const Mesh& mesh, const std::vector<Drop>& drops, int /* threads: Debian builds it without */) {
        world.setGravity({0, -9.81f, 0});
        auto* triangles = new btTriangleMesh;
        auto corner = [&](int i) { return btVector3(mesh.vertices[i].x, mesh.vertices[i].y, mesh.vertices[i].z); };
        for (auto [a, b, c] : mesh.triangles) triangles->addTriangle(corner(a), corner(b), corner(c));
        add(new btBvhTriangleMeshShape(triangles, true), 0, {0, 0, 0});
        btCollisionShape* shapes[] = {new btBoxShape({.4f, .4f, .4f}), new btSphereShape(.4f), new btCapsuleShape(.3f, .6f),
                                      new btConvexHullShape(&HULL[0].x, std::size(HULL), sizeof(Point))};
        for (Drop d : drops) bodies.push_back(add(shapes[d.kind], 1, d.at));
    }

    void step() { world.stepSimulation(kDt, 0); }
    float height(size_t i) const { return bodies[i]->getCenterOfMassPosition().y(); }
};

int main(int argc, char** argv) { return run<World>(argc, argv); }
