// Game maths on plain numbers.
#include "bindings/bindings.h"
#include "script/check.h"

/// Defines a function of the numbers a, b and c.
#define OF_THREE(name, result)                                                                     \
  static int name(lua_State *L) {                                                                  \
    double a = check_any_number(L, 1, #name "'s first argument");                                  \
    double b = check_any_number(L, 2, #name "'s second argument");                                 \
    double c = check_any_number(L, 3, #name "'s third argument");                                  \
    return push_number(L, result);                                                                 \
  }

static double toward(double from, double to, double step) {
  return fabs(to - from) <= step ? to : from + (to > from ? step : -step);
}

static double wrapped(double value, double low, double high) {
  double range = high - low;
  if (range == 0) return low;
  double result = value - range * floor((value - low) / range);
  return result == high ? low : result;
}

/// The short way round, from -pi up to pi.
static double turn_between(double from, double to) { return wrapped(to - from, -PI, PI); }

static double eased(double t) { return t * t * (3 - 2 * t); }

OF_THREE(move_toward, toward(a, b, c))
OF_THREE(rotate_toward, a + toward(0, turn_between(a, b), c))
OF_THREE(lerp, a + (b - a) * c)
OF_THREE(lerp_angle, a + turn_between(a, b) * c)
OF_THREE(inverse_lerp, (c - a) / (b - a))
OF_THREE(smoothstep, a == b ? (double)(c >= a) : eased(clamp_d((c - a) / (b - a), 0, 1)))
OF_THREE(wrap, wrapped(a, b, c))

/// Gives back one of its arguments, so that whole numbers stay whole.
static int clamp(lua_State *L) {
  double value = check_any_number(L, 1, "the value");
  double low = check_any_number(L, 2, "the minimum");
  double high = check_any_number(L, 3, "the maximum");
  if (value < low) lua_pushvalue(L, 2);
  else if (value > high) lua_pushvalue(L, 3);
  else lua_pushvalue(L, 1);
  return 1;
}

static int remap(lua_State *L) {
  double numbers[5];
  for (int i = 0; i < 5; i++) numbers[i] = check_any_number(L, i + 1, "each argument of remap");
  double weight = (numbers[0] - numbers[1]) / (numbers[2] - numbers[1]);
  return push_number(L, numbers[3] + (numbers[4] - numbers[3]) * weight);
}

static int angle_difference(lua_State *L) {
  double from = check_any_number(L, 1, "the first angle");
  return push_number(L, turn_between(from, check_any_number(L, 2, "the second angle")));
}

static int sign(lua_State *L) {
  double value = check_any_number(L, 1, "the value");
  return push_integer(L, (value > 0) - (value < 0));
}

void open_maths(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"move_toward", move_toward, 3},
                                             {"rotate_toward", rotate_toward, 3},
                                             {"lerp", lerp, 3},
                                             {"lerp_angle", lerp_angle, 3},
                                             {"inverse_lerp", inverse_lerp, 3},
                                             {"remap", remap, 5},
                                             {"smoothstep", smoothstep, 3},
                                             {"wrap", wrap, 3},
                                             {"clamp", clamp, 3},
                                             {"angle_difference", angle_difference, 2},
                                             {"sign", sign, 1},
                                             {0}};
  vm_set_public_functions(L, FUNCTIONS);
}
