// Random navmeshes, and answers about them by brute force. The answers use no faces: only the
// outlines of what is blocked.
#pragma once

#include "core/random.h"
#include "nav/mesh/carve.h"

enum { MAZE_MAX_SIDE = 9, MAZE_MAX_CORNERS = 12 };

/// Metres that the brute-force paths keep from every wall, which closes gaps of no width.
#define MAZE_CLEARANCE 1e-4

typedef struct {
  int count;
  Point corners[MAZE_MAX_CORNERS];
} Block;

typedef struct {
  Point from, to;
  double cost;
  bool both_ways;
} MazeLink;

typedef struct {
  int side;
  vec3s lattice[MAZE_MAX_SIDE + 1][MAZE_MAX_SIDE + 1];
  NavSource source;
  ARRAY(Block) blocks; ///< closed cells, a frame of more of them, and the holes
  ARRAY(MazeLink) links;
  NavGraph *ground, *graph;

  ARRAY(Point) nodes;
  double *legs; ///< between each two nodes; infinite where a block is in the way
} Maze;

/// A grid of cells, maybe bent, turned and hilly, some closed, the rest cut up in different ways.
void maze_create(Maze *maze, Random *random, int hole_count, int link_count);
void maze_destroy(Maze *maze);

/// The distance to the nearest block; negative inside one.
double maze_clearance(const Maze *maze, Point at);
Point maze_random_point(const Maze *maze, Random *random);
Point maze_random_open_point(const Maze *maze, Random *random);

/// How far along, from 0 to 1, a line first meets a block; above 1 if it does not.
double maze_first_hit(const Maze *maze, Point from, Point to);

/// Infinite if there is no way.
double maze_shortest(const Maze *maze, Point from, Point to);

/// By trying every triangle of the source.
double maze_height(const Maze *maze, Point at);
