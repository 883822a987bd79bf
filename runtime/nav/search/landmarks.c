// The landmark heuristic (ALT). By the triangle inequality, a path between two corners is at least
// as long as the difference of their distances to any landmark.
#include "nav/search/search.h"

// The budget is counted in work, not in time, so that every machine decides alike.
enum {
  SAMPLES = 64,
  MAX_WORK_PER_VIEW = 3000, ///< faces looked through
  MAX_WORK = 30 << 20,
  MAX_SIGHTINGS = 4 << 20,
  MAX_FACE_VIEWS = 1 << 20,
};

typedef struct {
  int corner;
  float distance;
} Sighting;

/// Unlike an edge of the visibility graph, a sighting need not be tangent to the corner that is
/// seen: a path may end there.
typedef struct {
  const NavGraph *ground;
  NavSearch *search;
  bool keeps_face_views;
  ARRAY(Sighting) sightings;
  size_t *first; ///< of each corner's
  double *distances;
  FaceViews face_views;
} Survey;

static bool looks_affordable(const NavGraph *ground, NavSearch *search, bool *keeps_face_views) {
  size_t count = ground->corners.count;
  size_t samples = count < SAMPLES ? count : SAMPLES;
  size_t seen = 0;
  search->sight.work = 0;
  for (size_t i = 0; i < samples; i++) {
    sight_from_corner(&search->sight, (int)(i * count / samples), (Point){0, 0});
    visibility_flood(search);
    seen += search->sight.seen.count;
  }
  size_t work = search->sight.work;
  *keeps_face_views = work * count <= MAX_FACE_VIEWS * samples;
  return work <= MAX_WORK_PER_VIEW * samples && work * count <= MAX_WORK * samples &&
         seen * count <= MAX_SIGHTINGS * samples;
}

static bool list_views(Survey *survey) {
  const NavCorner *corners = survey->ground->corners.items;
  NavSearch *search = survey->search;
  for (int corner = 0; corner < (int)survey->ground->corners.count; corner++) {
    if (search->sight.work > 2 * (size_t)MAX_WORK ||
        survey->sightings.count > 2 * (size_t)MAX_SIGHTINGS)
      return false;
    size_t first_view = survey->face_views.count;
    survey->keeps_face_views &= first_view <= 2 * (size_t)MAX_FACE_VIEWS;
    search->sight.face_views = survey->keeps_face_views ? &survey->face_views : NULL;
    visibility_list_edges(survey->ground, search, corner);
    search->sight.face_views = NULL;
    for (size_t i = first_view; i < survey->face_views.count; i++)
      survey->face_views.items[i].corner = corner;
    FOR_EACH (other, &search->sight.seen)
      ARRAY_PUSH(&survey->sightings,
                 (Sighting){*other, (float)p2_distance(corners[corner].at, corners[*other].at)});
    survey->first[corner + 1] = survey->sightings.count;
  }
  return true;
}

static void sort_face_views(Survey *survey) {
  size_t faces = survey->ground->faces.count;
  uint32_t *first = memory_new(faces + 2, sizeof *first);
  survey->search->first_face_view = first;
  FaceView *filed = memory_new(survey->face_views.count + 1, sizeof *filed);
  survey->search->face_views = filed;
  FOR_EACH (view, &survey->face_views) first[view->face + 2]++;
  for (size_t i = 2; i < faces + 2; i++) first[i] += first[i - 1];
  FOR_EACH (view, &survey->face_views) {
    view->wedge = (Wedge){p2_unit(view->wedge.right), p2_unit(view->wedge.left)};
    uint32_t *next = &first[view->face + 1];
    filed[*next] = *view;
    *next += 1;
  }
}

static void relax(Survey *survey, int corner, double distance) {
  if (distance >= survey->distances[corner]) return;
  survey->distances[corner] = distance;
  heap_push(&survey->search->open_list, distance, corner);
}

/// Dijkstra's algorithm from one landmark on each island, which is beside the corner given for it.
static void measure_from(Survey *survey, const int *landmarks) {
  const NavGraph *ground = survey->ground;
  const NavCorner *corners = ground->corners.items;
  NavSearch *search = survey->search;
  for (size_t i = 0; i < ground->corners.count; i++) survey->distances[i] = INFINITY;
  for (int island = 0; island < ground->island_count; island++) {
    if (landmarks[island] == NAV_NONE) continue;
    int face = corners[landmarks[island]].face;
    Point at = nav_face_middle(ground, face);
    sight_from_point(&search->sight, face, at);
    visibility_flood(search);
    FOR_EACH (corner, &search->sight.seen)
      relax(survey, *corner, p2_distance(at, corners[*corner].at));
  }
  while (search->open_list.count) {
    HeapEntry next = heap_pop(&search->open_list);
    if (next.key > survey->distances[next.item]) continue;
    for (size_t i = survey->first[next.item]; i < survey->first[next.item + 1]; i++)
      relax(survey, survey->sightings.items[i].corner,
            next.key + survey->sightings.items[i].distance);
  }
}

/// Each landmark is the corner furthest from those before it. One more round finds the first.
static void measure_landmarks(Survey *survey) {
  const NavGraph *ground = survey->ground;
  int count = (int)ground->corners.count;
  int *landmarks = memory_new((size_t)ground->island_count + 1, sizeof *landmarks);
  double *nearest = memory_new((size_t)count + 1, sizeof *nearest);
  for (int round = -1; round < LANDMARKS; round++) {
    for (int island = 0; island < ground->island_count; island++) landmarks[island] = NAV_NONE;
    for (int corner = 0; corner < count; corner++) {
      int *best = &landmarks[ground->faces.items[ground->corners.items[corner].face].island];
      if (*best == NAV_NONE || nearest[corner] > nearest[*best]) *best = corner;
    }
    measure_from(survey, landmarks);
    for (int corner = 0; corner < count; corner++) {
      double distance = min_d(survey->distances[corner], 1e30);
      nearest[corner] = round <= 0 ? distance : min_d(nearest[corner], distance);
      if (round >= 0)
        survey->search->landmark_distances[corner].to[round / 4][round % 4] = (float)distance;
    }
  }
  free(nearest);
  free(landmarks);
}

bool landmarks_prepare(const NavGraph *ground, NavSearch *search) {
  bool keeps_face_views;
  if (!ground->corners.count || !looks_affordable(ground, search, &keeps_face_views)) return false;
  size_t count = ground->corners.count;
  Survey survey = {.ground = ground,
                   .search = search,
                   .keeps_face_views = keeps_face_views,
                   .first = memory_new(count + 1, sizeof(size_t)),
                   .distances = memory_new(count, sizeof(double))};
  bool listed = list_views(&survey);
  if (listed) measure_landmarks(&survey);
  else ARRAY_FREE(&search->edges);
  if (listed && survey.keeps_face_views) sort_face_views(&survey);
  ARRAY_FREE(&survey.face_views);
  ARRAY_FREE(&survey.sightings);
  free(survey.first);
  free(survey.distances);
  return listed;
}

void landmarks_measure(NavGraph *graph, int corner, LandmarkDistances *distances) {
  NavGraph *ground = graph->ground;
  NavSearch *search = nav_search_of(ground);
  const NavCorner *vertex = &graph->corners.items[corner];
  int face = graph->faces.items[vertex->face].patch;
  *distances = (LandmarkDistances){0}; // which bound nothing
  if (!nav_is_of_ground(graph, vertex->face)) return;
  sight_from_point(&search->sight, face, nav_face_inside(ground, face, vertex->at));
  visibility_flood(search);
  // With a landmark in sight this is too long, yet it changes by at most a metre for each metre
  // walked, which is all that the bounds need.
  for (int i = 0; i < LANDMARK_GROUPS; i++) distances->to[i] = f4(1e30f);
  FOR_EACH (other, &search->sight.seen) {
    Float4 leg = f4((float)p2_distance(vertex->at, ground->corners.items[*other].at));
    for (int i = 0; i < LANDMARK_GROUPS; i++)
      distances->to[i] = f4_min(distances->to[i], search->landmark_distances[*other].to[i] + leg);
  }
}
