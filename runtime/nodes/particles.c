// Particles3D: streams and bursts. No particle is stored: assets/shaders/particles.glsl places
// each.
#include "nodes/effect.h"

#include <string.h>

enum { MAX_AMOUNT = 100000, MAX_EMISSIONS = 128, MAX_DRAWN = 1 << 20, SEEDS = 1 << 24 };

#define OFF_COURSE 0.01f // metres by which a stream may leave a straight line within one emission

/// Particles that are born at even times along a line. A burst has all of its at once.
typedef struct {
  double birth;   ///< of the first, by the node's age
  float interval; ///< seconds
  uint32_t count;
  uint32_t seed; ///< of the first; the others count on from it
  vec3s origin, step;
  versors rotation;
} Emission;

typedef struct {
  Effect effect;
  ParticleMotion motion;
  int32_t amount;
  bool is_one_shot, is_local;
  bool was_emitting;
  uint32_t born;
  double owed; ///< a share of a particle
  vec3s last_origin;
  ARRAY(Emission) emissions; ///< the oldest first
} Particles;

static Transform source_of(const Particles *particles) {
  return particles->is_local ? transform_at(v3_all(0)) : particles->effect.node.global;
}

static void drop_oldest(Particles *particles) {
  ASSERT(particles->emissions.items);
  particles->emissions.count--;
  memmove(particles->emissions.items, particles->emissions.items + 1,
          particles->emissions.count * sizeof(Emission));
}

static void add_emission(Scene *scene, Particles *particles, Emission emission) {
  Transform source = source_of(particles);
  if (particles->emissions.count == MAX_EMISSIONS) drop_oldest(particles);
  emission.rotation = basis_rotation(&source.basis);
  emission.seed = particles->born + 104729 * particles->effect.node.handle.index;
  particles->born += emission.count;
  ARENA_PUSH(scene->arena, &particles->emissions, emission);
  draw_index_touch(scene, &particles->effect.node);
}

static void add_burst(Scene *scene, Particles *particles, int64_t count) {
  add_emission(scene, particles,
               (Emission){.birth = effect_last_age(scene, &particles->effect),
                          .count = (uint32_t)count,
                          .origin = source_of(particles).origin});
}

/// Whether the next are where the last emission would put them, or too soon after it for another.
static bool goes_on(const Particles *particles, const Emission *last, const Emission *next) {
  double due = last->birth + (double)last->interval * last->count;
  if (last->interval != next->interval || fabs(due - next->birth) > next->interval / 2)
    return false;
  if (next->birth - last->birth < particles->effect.look.lifetime / (0.75 * MAX_EMISSIONS))
    return true;
  Transform source = source_of(particles);
  vec3s end = v3_along(next->origin, next->step, (float)(next->count - 1));
  vec3s expected = v3_along(last->origin, last->step, (float)(last->count + next->count - 1));
  return v3_distance(end, expected) < OFF_COURSE &&
         fabsf(quat_dot(last->rotation, basis_rotation(&source.basis))) > 0.9999f;
}

static void add_stream(Scene *scene, Particles *particles) {
  const Effect *effect = &particles->effect;
  vec3s to = source_of(particles).origin;
  bool is_fresh = !particles->was_emitting || effect->node.teleported_tick == scene->tick;
  vec3s from = is_fresh ? to : particles->last_origin;
  if (!particles->was_emitting) particles->owed = 1;
  double interval = (double)effect->look.lifetime / particles->amount;
  double in_a_tick = scene->tick_seconds / interval;
  double first = (1 - particles->owed) / in_a_tick; // a share of the tick
  particles->owed += in_a_tick;
  Emission next = {.birth = effect_last_age(scene, effect) + first * scene->tick_seconds,
                   .interval = (float)interval,
                   .count = (uint32_t)particles->owed,
                   .origin = v3_lerp(from, to, (float)first),
                   .step = v3_divide(v3_sub(to, from), (float)in_a_tick)};
  particles->owed -= next.count;
  if (!next.count) return;
  size_t count = particles->emissions.count;
  Emission *last = count ? &particles->emissions.items[count - 1] : NULL;
  if (is_fresh || !last || !goes_on(particles, last, &next)) {
    add_emission(scene, particles, next);
    return;
  }
  last->count += next.count;
  particles->born += next.count;
}

static void drop_dead(const Scene *scene, Particles *particles) {
  double oldest = effect_last_age(scene, &particles->effect) - particles->effect.look.lifetime;
  size_t kept = 0;
  FOR_EACH (emission, &particles->emissions) {
    double overdue = oldest - emission->birth;
    if (overdue > (double)emission->interval * (emission->count - 1)) continue;
    uint32_t dead = overdue > 0 ? (uint32_t)(overdue / emission->interval) : 0;
    emission->birth += (double)emission->interval * dead;
    emission->origin = v3_along(emission->origin, emission->step, (float)dead);
    emission->seed += dead;
    emission->count -= dead;
    particles->emissions.items[kept++] = *emission;
  }
  particles->emissions.count = kept;
}

/// At the end of the tick, where the node has come to stand.
static void emit(lua_State *L, Effect *effect) {
  Scene *scene = scene_of(L);
  Particles *particles = (Particles *)effect;
  if (effect->is_emitting && particles->is_one_shot) {
    add_burst(scene, particles, particles->amount);
    effect->is_emitting = false;
  }
  if (!scene->tick || effect->advanced_tick != scene->tick) return;
  if (effect->is_emitting) add_stream(scene, particles);
  particles->was_emitting = effect->is_emitting;
  particles->last_origin = source_of(particles).origin;
}

static void expire(lua_State *L, Effect *effect) {
  Particles *particles = (Particles *)effect;
  if (!particles->emissions.count) return;
  drop_dead(scene_of(L), particles);
  if (particles->emissions.count || effect->is_emitting) return;
  lua_pushnil(L);
  nodes_emit(L, effect->node.handle, "finished");
  lua_pop(L, 1);
}

static void emit_all(lua_State *L) { effects_visit(L, &PARTICLES_TYPE, emit); }
static void expire_all(lua_State *L) { effects_visit(L, &PARTICLES_TYPE, expire); }

static int burst(lua_State *L) {
  Particles *particles = (Particles *)check_self(L, &PARTICLES_TYPE);
  int64_t count =
      lua_isnoneornil(L, 2) ? particles->amount : check_integer(L, 2, "the count", 0, MAX_AMOUNT);
  if (count) add_burst(scene_of(L), particles, count);
  return 0;
}

static int restart(lua_State *L) {
  Particles *particles = (Particles *)check_self(L, &PARTICLES_TYPE);
  particles->emissions.count = 0;
  particles->was_emitting = false;
  particles->effect.is_emitting = true;
  return 0;
}

static int get_particle_count(lua_State *L) {
  const Particles *particles = (Particles *)check_self(L, &PARTICLES_TYPE);
  lua_Integer count = 0;
  FOR_EACH (emission, &particles->emissions) count += emission->count;
  return push_integer(L, count);
}

/// Not its ancestors', or a flame on the bone of a small model would vanish.
static float own_scale(const Node *node) { return v3_largest(v3_abs(node->pose.scale)); }

static Box bounds(const Node *node, const Transform *place) {
  const Particles *particles = (const Particles *)node;
  const ParticleMotion *motion = &particles->motion;
  float life = particles->effect.look.lifetime;
  Box origins = box_around(place->origin, v3_all(0));
  for (size_t i = 0; !particles->is_local && i < particles->emissions.count; i++) {
    const Emission *emission = &particles->emissions.items[i];
    vec3s end = v3_along(emission->origin, emission->step, (float)emission->count);
    origins = box_include(box_include(origins, emission->origin), end);
  }
  float flight = motion->damping * life > 1 ? 1 / motion->damping : life; // seconds at full speed
  float fastest = motion->speed + v3_length(motion->gravity) * flight;
  float reach = motion->speed * flight + v3_length(motion->extents) + fastest * motion->stretch;
  vec3s fall = v3_scale(motion->gravity, own_scale(node) * life * min_f(flight, life / 2));
  return box_grow(box_union(origins, box_shift(origins, fall)),
                  own_scale(node) * (reach + effect_largest_size(&particles->effect)));
}

static void draw(DrawList *list, const Node *node, const Transform *place) {
  const Particles *particles = (const Particles *)node;
  double age = effect_age_to_draw(list, &particles->effect);
  DrawEffect drawn = {&particles->effect.look, &particles->motion, (int)list->palette.count,
                      .scale = own_scale(node), .centre = place->origin};
  FOR_EACH (emission, &particles->emissions) {
    if (drawn.quad_count + (int64_t)emission->count > MAX_DRAWN) continue;
    vec3s origin = particles->is_local ? place->origin : emission->origin;
    versors turn = particles->is_local ? basis_rotation(&place->basis) : emission->rotation;
    effect_add_row(list, v3((float)drawn.quad_count, (float)(emission->seed % SEEDS), 0), 0);
    effect_add_row(list, v3_sub(origin, list->eye.origin), age - emission->birth);
    effect_add_row(list, emission->step, emission->interval);
    effect_add_row(list, v3(turn.x, turn.y, turn.z), turn.w);
    drawn.quad_count += (int)emission->count;
    drawn.row_count += ROWS_OF_AN_EMISSION;
  }
  if (drawn.quad_count) ARRAY_PUSH(&list->effects, drawn);
}

static void forget_emissions(Scene *scene, Node *node) {
  ARENA_FREE(scene->arena, &((Particles *)node)->emissions);
  ((Particles *)node)->was_emitting = false;
}

static Hash hash_state(Hash hash, const Node *node) {
  const Particles *particles = (const Particles *)node;
  return hash_int(hash_int(hash, particles->born), particles->emissions.count);
}

#define MOTION(member) FIELD(Particles, motion.member)

static const Property PROPERTIES[] = {
    {"amount", PROPERTY_INTEGER, FIELD(Particles, amount), .range = {1, MAX_AMOUNT},
     .initial = {32}},
    {"one_shot", PROPERTY_BOOLEAN, FIELD(Particles, is_one_shot)},
    {"local_coords", PROPERTY_BOOLEAN, FIELD(Particles, is_local), .changed = forget_emissions},
    {"direction", PROPERTY_DIRECTION, MOTION(direction), .initial = {0, 1, 0}},
    {"spread", PROPERTY_NUMBER, MOTION(spread), .range = {0, PI}, .initial = {0.5}},
    {"speed", PROPERTY_NUMBER, MOTION(speed), .range = {0, 1e4}, .initial = {2}},
    {"gravity", PROPERTY_VECTOR, MOTION(gravity), .range = {-1e4, 1e4}},
    {"damping", PROPERTY_NUMBER, MOTION(damping), .range = {0, 1000}},
    {"emission_extents", PROPERTY_VECTOR, MOTION(extents), .range = {0, 1e4}},
    {"spin", PROPERTY_NUMBER, MOTION(spin), .range = {0, 1000}},
    {"stretch", PROPERTY_NUMBER, MOTION(stretch), .range = {0, 10}},
    {"randomness", PROPERTY_NUMBER, MOTION(randomness), .range = {0, 1}, .initial = {0.4}},
    {0},
};

static const PublicFunction METHODS[] = {
    {"burst", burst, 2},
    {"restart", restart, 1},
    {"get_particle_count", get_particle_count, 1},
    {0},
};

const NodeType PARTICLES_TYPE = {
    .name = "Particles3D",
    .module = "draw",
    .parent = &EFFECT_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = (const char *const[]){"finished", NULL},
    .hash = hash_state,
    .stages = {[STAGE_ANIMATION] = expire_all, [STAGE_SETTLE] = emit_all},
    .size = sizeof(Particles),
    .destroy = forget_emissions,
    .bounds = bounds,
    .draw = draw,
};
