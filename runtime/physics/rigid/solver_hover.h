// The legs of hover bodies within a step. Private to this folder.
#pragma once

#include "physics/rigid/solver.h"

/// The legs of a hover body: a spring and a walking force against its floor, and an upright torque.
struct HoverConstraint {
  Rigid *rigid;
  vec3s rotation_error; ///< to upright, as axis times angle in its own axes
  vec3s upright_rates;  ///< natural frequency about each of its axes, in radians a second
  int slots[2];         ///< itself and its floor

  Body *floor;               ///< NULL if there is nothing in reach
  bool is_walkable;          ///< the floor is flat and near enough
  bool is_lying_down;        ///< its capsule rests on something
  vec3s normal, arm;         ///< the arm is from the floor's centre to the foot
  float slope_cosine;        ///< between the normal and up
  float floor_impulse_scale; ///< the fraction of each impulse that the floor gets

  float height, rest_height, sag, compression; ///< metres along up
  float stiffness, damping;                    ///< newtons a metre, and newton seconds a metre
  float spring_inverse_mass;                   ///< inverse effective mass along the normal
  float max_spring_force;                      ///< newtons; finite only under a ceiling
  float gravity; ///< metres a second squared along down, less the buoyancy
  vec3s walk_velocity;
  vec3s up_rate;           ///< how fast up changes, as on the way round a planet
  float walk_inverse_mass; ///< inverse effective mass along the floor
  float max_walk_force;    ///< newtons
  float climb_speed;       ///< metres a second at which stairs may need it to rise
  float stair_boost;       ///< what this step adds to its `stair_speed`
  float spring_impulse;    ///< accumulated in this sub-step, as is the next
  vec3s walk_impulse;
};

// hover_probe.c, hover_legs.c and hover.c

/// Wakes what it finds, so it comes before the contacts.
void hover_probe(Solver *solver, HoverConstraint *hover);

/// Reads the contacts to find ceilings, so it comes after them.
void hover_prepare_constraints(Solver *solver);
void hover_warm_start(Solver *solver, HoverConstraint *hover);
void hover_solve(Solver *solver, HoverConstraint *hover, float seconds);
void hover_prepare_upright(const Solver *solver, HoverConstraint *hover);
void hover_solve_upright(Solver *solver, const HoverConstraint *hover, float seconds);
