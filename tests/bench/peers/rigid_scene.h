// What the rigid-body peers share:  PEER LEVEL.obj BODIES TICKS THREADS
// A line of BODIES is `kind x y z`: a 0.8 m box, a ball of radius 0.4, a capsule of radius 0.3 and
// height 1.2, or the hull of HULL. Each has 1 kg, friction 0.5, no bounce and no damping.
#pragma once

#include "harness.h"

#include <chrono>

const Point HULL[] = {{-.5f, -.3f, -.4f}, {.5f, -.3f, -.4f}, {.5f, -.3f, .4f}, {-.5f, -.3f, .4f},
                      {-.2f, .4f, -.2f},  {.3f, .4f, -.1f},  {0, .4f, .3f}};

struct Drop { int kind; Point at; };

// Prints the milliseconds of the mean tick and the worst, and how many bodies ended below the level.
template <class World> int run(int argc, char** argv) {
    if (argc != 5) return std::fputs("usage: LEVEL.obj BODIES TICKS THREADS\n", stderr), 2;
    Mesh mesh = load_obj(argv[1]);
    std::vector<Drop> drops;
    std::ifstream in = open_or_exit(argv[2]);
    for (Drop d; in >> d.kind >> d.at.x >> d.at.y >> d.at.z;) drops.push_back(d);
    World world(mesh, drops, std::atoi(argv[4]));
    int ticks = std::atoi(argv[3]), lost = 0;
    double total = 0, worst = 0, bottom = INFINITY;
    for (int tick = 0; tick < ticks; tick++) {
        auto begin = std::chrono::steady_clock::now();
        world.step();
        double milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - begin).count();
        total += milliseconds;
        worst = std::max(worst, milliseconds);
    }
    for (Point v : mesh.vertices) bottom = std::min<double>(bottom, v.y);
    for (size_t i = 0; i < drops.size(); i++) lost += !(world.height(i) > bottom);
    std::printf("%.3f ms a tick, %.3f at worst, %d lost\n", total / ticks, worst, lost);
    return 0;
}
