// The ground probe of a hover body: a ray along its own down, or else rays straight below it.
#include "physics/rigid/solver_hover.h"

#include "physics/gates.h"

#define STRIDE 0.35f  // of the ride height: how far the floor may drop away and still be walked on
#define TAKE_OFF 1.0f // metres a second away from the floor at which it no longer may
#define FOOT_FRACTION                                                                              \
  0.7f // of the capsule's radius: no gap narrower than twice this swallows a foot
#define LEAST_UPRIGHT 0.3f // the cosine of the tilt past which it has no legs under it
#define RUNNING_SPEED 2.0f // metres a second; slower, the spring follows each step by itself
#define STAIR_REACH 0.6f   // of the ride height: how far before and behind it looks for steps
#define LEAST_RISER 0.01f  // metres
#define GRAZE 0.001f       // metres; more than the gap at which a ray counts as touching

enum { STAIR_SAMPLES = 4 }; ///< each way

typedef struct {
  World *world;
  const BodyList *near;
  vec3s centre, up;
  float length, floor_cosine;
} Probe;

typedef struct {
  Body *body;
  CastHit hit;
} GroundHit;

static GroundHit cast(const Probe *probe, vec3s aside, vec3s way) {
  GroundHit found = {NULL, {.fraction = 1}};
  vec3s from = v3_add(probe->centre, aside);
  Box swept = box_grow(box_between(from, v3_add(from, way)), GRAZE);
  FOR_EACH (body, probe->near) {
    CastHit hit = found.hit;
    if (!box_overlaps((*body)->placed.bounds, swept)) continue;
    if (!shape_raycast(&(*body)->placed, from, way, &hit)) continue;
    if (!body_is_cut_by_gates(*body) || !gates_hide(probe->world, probe->centre, hit.position)) {
      found.body = *body;
      found.hit = hit;
    }
  }
  return found;
}

static bool is_walkable(const Probe *probe, const GroundHit *ground) {
  return ground->body && v3_dot(ground->hit.normal, probe->up) >= probe->floor_cosine;
}

static const BodyList *bodies_near(World *world, const Rigid *rigid, Box region) {
  BodyList *near = &world->scratch->found;
  world_search(world, region, NOT_RIGID_SOLIDS);
  FOR_EACH_BROAD_LEAF (leaf, &world->rigid_tree, region, 1)
    ARRAY_PUSH(near, ((Rigid *)leaf->item)->body);
  size_t kept = 0;
  FOR_EACH (body, near)
    if (rigid_may_collide(rigid->body, *body) && box_overlaps((*body)->placed.bounds, region))
      near->items[kept++] = *body;
  near->count = kept;
  return near;
}

static GroundHit find_ground(Probe *probe, const Rigid *rigid) {
  vec3s body_up = rigid->axes.y;
  vec3s centre = probe->centre;
  float foot = FOOT_FRACTION * rigid->mass_properties.min_extent;
  vec3s leaning = v3_scale(body_up, -probe->length / max_f(v3_dot(body_up, probe->up), 0.5f));
  vec3s plumb = v3_scale(probe->up, -probe->length);
  Box region = box_include(box_between(centre, v3_add(centre, leaning)), v3_add(centre, plumb));
  probe->near = bodies_near(probe->world, rigid, box_grow(region, foot));
  GroundHit first = cast(probe, v3_all(0), leaning);
  if (is_walkable(probe, &first) || !probe->near->count) return first;
  first = cast(probe, v3_all(0), plumb);
  vec3s aside = v3_scale(v3_perpendicular(probe->up), foot);
  for (int turn = 0; turn < 4 && !is_walkable(probe, &first); turn++) {
    GroundHit other = cast(probe, aside, plumb);
    if (is_walkable(probe, &other)) return other;
    aside = v3_cross(probe->up, aside);
  }
  return first;
}

/// Follows treads that are parallel to the floor, and gives the last one's height above it.
static float follow_treads(const Probe *probe, const GroundHit *floor, vec3s way, float stride,
                           float *sum) {
  vec3s normal = floor->hit.normal;
  float height = 0;
  for (int i = 1; i <= STAIR_SAMPLES; i++) {
    vec3s above = v3_along(floor->hit.position, way, (float)i / STAIR_SAMPLES);
    above = v3_along(above, normal, height + stride);
    GroundHit tread = cast(probe, v3_sub(above, probe->centre), v3_scale(normal, -2 * stride));
    if (!tread.body || tread.body->rigid || v3_dot(tread.hit.normal, normal) < 0.999f) {
      for (; i <= STAIR_SAMPLES; i++) *sum += height; // the rest count as level with the last tread
      break;
    }
    float riser = stride * (1 - 2 * tread.hit.fraction);
    if (fabsf(riser) > LEAST_RISER) height += riser;
    *sum += height;
  }
  return height;
}

/// At a run, its floor is the mean of the treads around it. Gives the speed at which that rises.
static float smooth_stairs(Probe *probe, HoverConstraint *hover, const GroundHit *floor,
                           vec3s velocity) {
  const HoverSettings *settings = &hover->rigid->hover->settings;
  velocity = v3_slide(velocity, floor->hit.normal);
  float speed = v3_length(velocity);
  if (speed < RUNNING_SPEED || !settings->walks || floor->body->rigid) return 0;
  float reach = STAIR_REACH * settings->ride_height;
  float stride = 1.01f * STRIDE * settings->ride_height;
  vec3s ahead = v3_scale(velocity, reach / speed);
  Box region = box_around(floor->hit.position, v3_all(reach + STAIR_SAMPLES * stride));
  probe->near = bodies_near(probe->world, hover->rigid, region);
  float sum = 0;
  float rise = follow_treads(probe, floor, ahead, stride, &sum);
  rise -= follow_treads(probe, floor, v3_negate(ahead), stride, &sum);
  hover->height -= sum / (2 * STAIR_SAMPLES + 1);
  return speed * rise / (2 * reach);
}

void hover_probe(Solver *solver, HoverConstraint *hover) {
  Rigid *rigid = hover->rigid;
  const HoverSettings *settings = &rigid->hover->settings;
  HoverState *state = &rigid->hover->state;
  bool stood = world_body(solver->world, state->floor) != NULL;
  state->floor = (Handle){0};
  float stair_speed = state->stair_speed;
  state->stair_speed = 0;
  vec3s up = hover_up(solver->world, rigid);
  if (stood) hover->up_rate = v3_divide(v3_sub(up, state->up), solver->seconds);
  state->up = up;
  state->mean_force = 0;
  Probe probe = {.world = solver->world,
                 .near = NULL,
                 .centre = d3_round(rigid->centre),
                 .up = state->up,
                 .length = (1 + STRIDE) * settings->ride_height +
                           v3_length(rigid->velocity) * solver->seconds,
                 .floor_cosine = (float)maths_cos((settings->max_slope + 0.05) * (PI / 180))};
  if (v3_dot(rigid->axes.y, probe.up) < LEAST_UPRIGHT || settings->ride_height == 0) return;
  GroundHit ground = find_ground(&probe, rigid);
  vec3s normal = ground.hit.normal;
  float slope_cosine = v3_dot(normal, probe.up);
  if (!ground.body || slope_cosine <= 0.1f) return;
  if (ground.body->rigid && rigid_is_dynamic(ground.body->rigid))
    rigid_wake(solver->world, ground.body->rigid);

  Kinematics kinematics = body_kinematics(solver, ground.body);
  // The height is measured straight down to that plane. Along the ray, a lean on a slope would
  // change the height, and that the lean.
  float height = v3_dot(v3_sub(probe.centre, ground.hit.position), normal) / slope_cosine;
  hover->arm = v3_along(d3_round(d3_sub(rigid->centre, kinematics.centre)), probe.up, -height);
  vec3s carried = v3_add(kinematics.velocity, v3_cross(kinematics.angular_velocity, hover->arm));
  // A platform is already where the whole tick will leave it.
  float early = ground.body->rigid ? 0 : (1 - solver->tick_fraction) * solver->tick_seconds;
  hover->floor = ground.body;
  hover->normal = normal;
  hover->slope_cosine = slope_cosine;
  hover->height = height + v3_dot(carried, normal) * early / slope_cosine;
  hover->rest_height = settings->ride_height;

  vec3s over_floor = v3_sub(rigid->velocity, carried);
  bool strides = stood && v3_dot(over_floor, normal) - stair_speed < TAKE_OFF;
  if (strides && is_walkable(&probe, &ground)) {
    state->stair_speed = smooth_stairs(&probe, hover, &ground, over_floor);
    hover->stair_boost = state->stair_speed - stair_speed;
  }
  hover->is_walkable = is_walkable(&probe, &ground) &&
                       hover->height <= settings->ride_height * (strides ? 1 + STRIDE : 1.01f);
  if (hover->is_walkable) state->floor = ground.body->handle;
  state->floor_normal = normal;
  state->floor_velocity = carried;
  state->height = hover->height;
}
