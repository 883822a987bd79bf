// A spring arm that reaches through a portal. It bends so as to stay in the opening, and the more
// it has to, the shorter it gets. So the camera comes through by itself, and no wall ever cuts it
// off.
#pragma once

#include "camera/spring_arm.h"

typedef struct {
  vec3s direction; ///< in the world
  float distance;  ///< to the gate
  float length;    ///< the most that the arm may have
} Steering;

/// False if the pivot is behind the gate.
bool gate_steer(const Gate *gate, const Arm *arm, Steering *steering);

/// The gate must have an exit.
ArmResult gate_cast_arm(const Gate *gate, const Steering *steering, Arm arm, ArmObstacles obstacles,
                        Nearby *scratch);
