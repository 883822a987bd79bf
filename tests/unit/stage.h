// A physics world with no Lua and no nodes, for the suites of the mover and the solver.
#pragma once

#include "suites.h"

#include "physics/character/character.h"
#include "physics/rigid/dynamics.h"

#define GRAVITY 9.81f

/// Tests give positions and directions in the stage's frame, where up is +Y. The frame may lie any
/// way in the world, which is all that the code under test sees.
typedef struct {
  World world;
  Transform frame;
  int tick_rate;
  float seconds; ///< of a tick

  PhysicsScratch scratch;
  DynamicsScratch dynamics;
  ContactEvents events; ///< of the last tick
  TriangleMesh cube;
  TriangleMesh level; ///< in the stage's frame
} Stage;

/// With gravity along the frame's -Y.
Stage *stage_create_in(Transform frame, int tick_rate);
Stage *stage_create(int tick_rate);
void stage_destroy(Stage *stage);

Transform random_frame(Random *random);
Basis rotation_about_z(float degrees);

/// Adds the twelve triangles of a box to the level.
void stage_add_block(Stage *stage, Box box, Basis rotation);
/// Makes one static mesh of the blocks. Call it once, after the last.
Body *stage_finish_level(Stage *stage);

Shape stage_box(Stage *stage, vec3s size);
Body *stage_add_body(Stage *stage, BodyKind kind, Shape shape, Transform pose);
Rigid *stage_add_rigid(Stage *stage, Shape shape, Transform pose);
Body *stage_add_character(Stage *stage, vec3s feet);

/// Steps the rigid bodies, and ends the tick.
void stage_tick(Stage *stage);
void stage_run(Stage *stage, float seconds);
