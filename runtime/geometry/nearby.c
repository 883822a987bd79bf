#include "geometry/nearby.h"

#include "core/assert.h"
#include "geometry/closest.h"

#define ARRIVED 1e-5f     // metres: a sweep this close to its target depth has hit
#define SAME_NORMAL 5e-7f // one less the cosine of the angle within which a contact is on a face

/// From four triangles to the capsule.
typedef struct {
  Vec3x4 normal;
  Float4 gap;
  Float4 height; ///< how far up the capsule's segment its nearest point is
} Distances;

/// Which points lie over their triangle's face.
ALWAYS_INLINE Mask4 over_face(const NearbyBatch *batch, Vec3x4 point) {
  Mask4 inside = x4_dot(batch->normal, batch->normal) > 0.5f;
  Float4 least = f4(INFINITY);
  Float4 most = f4(-INFINITY);
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    Vec3x4 edge = x4_sub(batch->corner[(i + 1) % 3], batch->corner[i]);
    Float4 side = x4_dot(x4_cross(edge, x4_sub(point, batch->corner[i])), batch->normal);
    least = f4_min(least, side);
    most = f4_max(most, side);
  }
  return inside & ((least >= 0) | (most <= 0)); // either winding: a mirror reverses it
}

/// `base` is the centre of the lower cap, for each lane.
ALWAYS_INLINE Distances measure(const Nearby *nearby, const NearbyBatch *batch, Vec3x4 base) {
  Float4 zero = f4(0);
  Float4 one = f4(1);
  Float4 segment = f4(nearby->segment);
  Float4 nearest2 = f4(INFINITY);
  Float4 height = zero;
  Vec3x4 away = x4(zero, zero, zero);
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    // Start where the edge passes the capsule's axis; a projection each way settles the ends.
    Vec3x4 from = x4_sub(base, batch->corner[i]);
    Vec3x4 edge = x4_sub(batch->corner[(i + 1) % 3], batch->corner[i]);
    Float4 level_dot = from.x * edge.x + from.z * edge.z;
    Float4 along = f4_clamp(level_dot * batch->inverse_level2[i], zero, one);
    Float4 up = f4_clamp(along * edge.y - from.y, zero, segment);
    along = f4_clamp((level_dot + (from.y + up) * edge.y) * batch->inverse_length2[i], zero, one);
    Vec3x4 offset = x4_sub(from, x4_scale(edge, along));
    up = f4_clamp(-offset.y, zero, segment);
    offset.y += up;
    Float4 distance2 = x4_dot(offset, offset);
    Mask4 nearer = distance2 < nearest2;
    nearest2 = f4_min(distance2, nearest2);
    away = x4_select(nearer, offset, away);
    height = f4_select(nearer, up, height);
  }
  Float4 distance = f4_sqrt(nearest2);

  // The face, with its normal turned toward the capsule's middle.
  Float4 at_base = x4_dot(batch->normal, x4_sub(base, batch->corner[0]));
  Float4 side = f4_select(at_base + batch->normal.y * segment * 0.5f < 0, -one, one);
  Vec3x4 facing = x4_scale(batch->normal, side);
  at_base *= side;
  Float4 low_end = f4_keep(facing.y < 0, segment);
  Float4 to_face = at_base + facing.y * low_end;
  Float4 face_height = f4_select(to_face < 0, -at_base / facing.y, low_end); // where it is pierced
  Mask4 on_face = over_face(batch, x4(base.x, base.y + face_height, base.z));

  Mask4 apart = distance > 1e-6f;
  Vec3x4 fallback = x4_select(x4_dot(facing, facing) > 0.5f, facing, x4(one, zero, zero));
  Vec3x4 normal = x4_select(apart & ~on_face, x4_scale(away, 1 / distance), fallback);
  return (Distances){.normal = normal,
                     .gap = f4_select(on_face, to_face, distance) - batch->padding - nearby->radius,
                     .height = f4_select(on_face, low_end, height)};
}

static inline vec3s base_of(const Nearby *nearby, vec3s feet) {
  return v3(feet.x, feet.y + nearby->base, feet.z);
}

/// Which triangles' planes the capsule stays on one side of, by more than `reach`, from `base`
/// to `base + motion`. This dismisses most triangles for a few multiplications.
ALWAYS_INLINE Mask4 clear_of_planes(const Nearby *nearby, const NearbyBatch *batch, Vec3x4 base,
                                    Vec3x4 motion, float reach) {
  Float4 start = x4_dot(batch->normal, x4_sub(base, batch->corner[0]));
  Float4 zero = f4(0);
  Float4 up = batch->normal.y * nearby->segment;
  Float4 along = x4_dot(batch->normal, motion);
  float needed = max_f(nearby->radius + reach, 1e-6f);
  return (start + f4_min(up, zero) + f4_min(along, zero) >= needed) |
         (start + f4_max(up, zero) + f4_max(along, zero) <= -needed);
}

static inline Contact make_contact(const Nearby *nearby, const NearbyBatch *batch, unsigned lane,
                                   const Distances *distances, vec3s base) {
  vec3s normal = x4_get(&distances->normal, lane);
  float gap = distances->gap[lane];
  float facing = v3_dot(normal, x4_get(&batch->normal, lane));
  base.y += distances->height[lane];
  return (Contact){.normal = normal,
                   .point = v3_along(base, normal, -(gap + nearby->radius)),
                   .gap = gap,
                   .corners = {x4_get(&batch->corner[0], lane), x4_get(&batch->corner[1], lane),
                               x4_get(&batch->corner[2], lane)},
                   .padding = batch->padding[lane],
                   .source = batch->source[lane],
                   .on_face = fabsf(facing) > 1 - SAME_NORMAL,
                   .behind = facing < 0};
}

int nearby_contacts(const Nearby *nearby, vec3s feet, float reach, Contact *contacts,
                    int capacity) {
  ASSERT(capacity >= 1);
  vec3s base = base_of(nearby, feet);
  Vec3x4 bases = x4_all(base);
  Vec3x4 still = x4_all(v3_all(0));
  int count = 0;
  FOR_EACH (batch, &nearby->batches) {
    if (mask_bits(clear_of_planes(nearby, batch, bases, still, reach)) == 15) continue;
    Distances distances = measure(nearby, batch, bases);
    FOR_EACH_LANE (lane, mask_bits(distances.gap < reach)) {
      Contact contact = make_contact(nearby, batch, lane, &distances, base);
      int place = count; // an insertion sort, which drops what falls off the end
      if (count < capacity) count++;
      for (; place && contacts[place - 1].gap > contact.gap; place--)
        if (place < capacity) contacts[place] = contacts[place - 1];
      if (place < capacity) contacts[place] = contact;
    }
  }
  return count;
}

/// An edge between flush faces can be reached a hair before the face that hides it, and its
/// normal would bend the slide.
static void prefer_face(const Nearby *nearby, vec3s feet, Contact *contact) {
  Contact others[8];
  int count = nearby_contacts(nearby, feet, contact->gap + 4 * ARRIVED, others, COUNT_OF(others));
  for (int i = 0; i < count; i++) {
    if (!others[i].on_face || v3_dot(others[i].normal, contact->normal) < 0.9998f) continue;
    *contact = others[i];
    return;
  }
}

/// Most sweeps end on a face, where the time of impact has a closed form. Gives the first such
/// time, or 1.
static float sweep_faces(const Nearby *nearby, vec3s base, vec3s motion, Contact *contact) {
  Vec3x4 bases = x4_all(base);
  Vec3x4 motions = x4_all(motion);
  Float4 segment = f4(nearby->segment);
  float first = 1;
  FOR_EACH (batch, &nearby->batches) {
    Float4 at_base = x4_dot(batch->normal, x4_sub(bases, batch->corner[0]));
    Float4 side = f4_select(at_base + batch->normal.y * segment * 0.5f < 0, f4(-1), f4(1));
    Distances then = {.normal = x4_scale(batch->normal, side), .gap = f4(-NEARBY_SLOP)};
    then.height = f4_keep(then.normal.y < 0, segment);
    Float4 spare = at_base * side + then.normal.y * then.height - nearby->radius + NEARBY_SLOP;
    Float4 closing = -x4_dot(then.normal, motions);
    Mask4 reaches = (spare > 2 * ARRIVED) & (closing * first > spare);
    if (!mask_bits(reaches)) continue;
    Float4 time = f4_keep(reaches, spare / closing);
    Vec3x4 end = x4_add(bases, x4_scale(motions, time));
    end.y += then.height;
    FOR_EACH_LANE (lane, mask_bits(reaches & over_face(batch, end))) {
      if (time[lane] >= first) continue;
      first = time[lane];
      *contact = make_contact(nearby, batch, lane, &then, v3_along(base, motion, first));
    }
  }
  return first;
}

// Conservative advancement. The gap to a triangle is a convex function of the position, so Newton's
// steps toward a target depth never overshoot, and a tangent that misses proves that the sweep
// does.
bool nearby_sweep(const Nearby *nearby, vec3s feet, vec3s motion, float *fraction,
                  Contact *contact) {
  vec3s base = base_of(nearby, feet);
  Vec3x4 bases = x4_all(base);
  Vec3x4 motions = x4_all(motion);
  float first = sweep_faces(nearby, base, motion, contact);
  bool hit = first < 1;
  float reach = hit ? -NEARBY_SLOP - ARRIVED : -NEARBY_SLOP; // which clears flush faces too
  FOR_EACH (batch, &nearby->batches) {
    Mask4 active = ~clear_of_planes(nearby, batch, bases, x4_scale(motions, f4(first)), reach);
    Float4 time = f4(0);
    Float4 target = f4(0);
    for (int round = 0; mask_bits(active); round++) {
      Distances now = measure(nearby, batch, x4_add(bases, x4_scale(motions, time)));
      if (round == 0) target = f4_min(f4(-NEARBY_SLOP), now.gap - 2 * ARRIVED);
      Float4 spare = now.gap - target;
      Float4 closing = -x4_dot(now.normal, motions);
      Mask4 arrived = active & (closing > 0) & (spare <= (round < 16 ? ARRIVED : INFINITY));
      FOR_EACH_LANE (lane, mask_bits(arrived)) {
        if (hit && time[lane] >= first) continue;
        first = time[lane];
        hit = true;
        *contact = make_contact(nearby, batch, lane, &now, v3_along(base, motion, first));
      }
      active &= ~arrived & (closing > 0) & (closing * (first - time) > spare);
      time += f4_keep(active, spare / closing);
    }
  }
  *fraction = 1;
  if (!hit) return false;
  if (!contact->on_face) prefer_face(nearby, v3_along(feet, motion, first), contact);
  // Back off along the motion to where the capsule only touches.
  float closing = -v3_dot(contact->normal, motion);
  *fraction = closing > 0 ? clamp_f(first + contact->gap / closing, 0, first) : first;
  return true;
}

bool nearby_probe_vertical(const Nearby *nearby, vec3s point, float low, float high,
                           Surface *surface) {
  Vec3x4 points = x4_all(point);
  float nearest = INFINITY;
  FOR_EACH (batch, &nearby->batches) {
    Float4 above = x4_dot(batch->normal, x4_sub(batch->corner[0], points)) / batch->normal.y;
    Float4 height = point.y + above;
    Float4 level = f4_abs(batch->normal.y);
    Mask4 crosses = (level > 1e-3f) & (height >= low) & (height <= high);
    if (!mask_bits(crosses)) continue;
    FOR_EACH_LANE (lane, mask_bits(crosses & over_face(batch, x4(points.x, height, points.z)))) {
      if (fabsf(above[lane]) >= nearest) continue;
      nearest = fabsf(above[lane]);
      *surface = (Surface){height[lane], level[lane]};
    }
  }
  return nearest < INFINITY;
}

float contact_edge_rise(const Contact *contact) {
  double nearest = INFINITY;
  float rise = 0;
  for (int i = 0; i < 3; i++) {
    vec3s from = contact->corners[i];
    vec3s to = contact->corners[(i + 1) % 3];
    if (v3_distance(from, contact->point) < 1e-3f) return 0;
    float along = (float)closest_on_segment(d3(contact->point), d3(from), d3(to));
    double distance = v3_distance(v3_lerp(from, to, along), contact->point);
    if (distance < nearest) {
      nearest = distance;
      rise = fabsf(v3_normalize(v3_sub(to, from)).y);
    }
  }
  return rise;
}

bool contact_round_top(const Contact *contact, float *top) {
  *top = max_f(contact->corners[0].y, contact->corners[1].y) + contact->padding;
  return contact->padding > 0;
}
