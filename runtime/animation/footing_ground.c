// The ground under a walker, smoothed to a plane.
#include "animation/walker.h"

#define GROUND_SPAN 0.16f // ahead and behind, as a share of the model's height

enum { GROUND_RAYS = 5 };

/// Fits a line to the ground along the way that it goes. What has none counts as the plane so far.
static void fit_ground(const Walker *walker, float *height, vec3s *gradient, const Body **floor) {
  vec3s way = walker->way;
  float sum = 0;
  float moment = 0;
  float spread = 0;
  for (int i = -GROUND_RAYS / 2; i <= GROUND_RAYS / 2; i++) {
    float along = GROUND_SPAN * walker->height * 2 * (float)i / (GROUND_RAYS - 1);
    vec3s point = v3_along(walker->origin, way, along);
    GroundHit hit;
    bool is_found = terrain_probe(&walker->terrain, onto_plane(walker, point), &hit);
    float found = is_found ? height_of(walker, hit.position) : 0;
    if (is_found && (i == 0 || !*floor)) *floor = hit.body;
    sum += found;
    moment += found * along;
    spread += along * along;
  }
  *height = sum / GROUND_RAYS;
  *gradient = v3_scale(way, clamp_f(moment / spread, -1, 1));
}

/// One that stands still has its hips over the mean of its two feet.
void walker_follow_ground(const Walker *walker, bool is_new) {
  Footing *footing = walker->footing;
  const Foot *feet = footing->feet;
  float height = 0;
  vec3s gradient = v3_all(0);
  const Body *floor = NULL;
  float speed = v3_length(walker->input->velocity);
  if (walker->input->is_on_ground && !is_new) {
    footprint_carry(&footing->ground, walker->terrain.world);
    vec3s travel = v3_sub(walker->origin, footing->ground.position);
    footing->height = v3_dot(travel, v3_sub(footing->gradient, walker->terrain.up));
    footing->height = clamp_f(footing->height, -walker->terrain.range, walker->terrain.range);
  }
  if (walker->input->is_on_ground) fit_ground(walker, &height, &gradient, &floor);
  if (walker->input->is_on_ground && !is_new && speed < LEAST_SPEED && feet[0].is_planted &&
      feet[1].is_planted)
    height = height_of(walker, v3_lerp(feet[0].print.position, feet[1].print.position, 0.5f));
  float fade =
      walker->fade * (float)maths_exp(-4 * speed * walker->input->seconds / walker->height);
  footing->height = height + (footing->height - height) * (is_new ? 0 : fade);
  footing->gradient = v3_lerp(gradient, v3_slide(footing->gradient, walker->terrain.up), fade);
  footing->ground = footprint_at(onto_plane(walker, walker->origin), quat_identity(), floor);
}
