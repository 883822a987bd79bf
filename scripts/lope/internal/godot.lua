-- Godot's properties and callbacks that lope does not have, by class, and what to do instead.
local FIXED = "lope's character needs no such setting"
local OWN_FORCE = "apply the force in _integrate_forces"
local VOLUME = "use a PhysicsVolume3D"
local ALWAYS = "lope always does that"
local LAYOUT = "use anchor, position, min_size and expand"

---@type table<string, table<string, string>>
return {
  Node = {
    _notification = "use _ready, _exit_tree and the other callbacks",
    _unhandled_key_input = "use _unhandled_input",
    _shortcut_input = "use _unhandled_input",
    process_physics_priority = "process_priority orders both callbacks",
    unique_name_in_owner = "use find_child",
  },
  Node3D = { rotation_order = "angles are always YXZ" },
  Timer = {
    wait_time = "use wait_ticks, which counts ticks",
    time_left = "use ticks_left",
    paused = "set process_mode",
    process_callback = "a timer counts ticks",
  },
  CollisionObject3D = {
    input_ray_pickable = "a node with an _input_event is picked",
    mouse_entered = "use _input_event",
    mouse_exited = "use _input_event",
    collision_priority = FIXED,
  },
  CharacterBody3D = {
    floor_stop_on_slope = ALWAYS,
    floor_block_on_wall = ALWAYS,
    slide_on_ceiling = ALWAYS,
    wall_min_slide_angle = FIXED,
    safe_margin = FIXED,
    max_slides = FIXED,
    platform_on_leave = "a platform's velocity is always added",
    platform_floor_layers = "every AnimatableBody3D carries it",
    platform_wall_layers = "every AnimatableBody3D pushes it",
  },
  PhysicsBody3D = { physics_material_override = "set friction and bounce" },
  StaticBody3D = {
    constant_linear_velocity = "move an AnimatableBody3D",
    constant_angular_velocity = "turn an AnimatableBody3D",
  },
  AnimatableBody3D = { sync_to_physics = ALWAYS },
  RigidBody3D = {
    continuous_cd = ALWAYS,
    contact_monitor = ALWAYS,
    max_contacts_reported = "all are reported",
    center_of_mass = "it comes from the shape",
    inertia = "it comes from the shape and the mass",
    constant_force = OWN_FORCE,
    constant_torque = OWN_FORCE,
    custom_integrator = "set gravity_scale and the damping to 0",
    freeze_mode = "use an AnimatableBody3D to move a body by hand",
  },
  Joint3D = { solver_priority = "joints are solved together" },
  HingeJoint3D = {
    angular_limit_lower = "use lower_limit",
    angular_limit_upper = "use upper_limit",
    motor_target_velocity = "use motor_speed",
    motor_max_impulse = "use max_motor_force",
  },
  SliderJoint3D = { linear_limit_lower = "use lower_limit", linear_limit_upper = "use upper_limit" },
  ConeTwistJoint3D = { twist_span = "use lower_limit and upper_limit" },
  Area3D = {
    gravity = VOLUME,
    gravity_space_override = VOLUME,
    gravity_direction = VOLUME,
    gravity_point = VOLUME,
    linear_damp = VOLUME,
  },
  RayCast3D = { hit_from_inside = "use physics.intersect_point", hit_back_faces = ALWAYS },
  Camera3D = {
    projection = "a camera is always in perspective",
    cull_mask = "hide nodes with visible",
    h_offset = "move the camera",
    v_offset = "move the camera",
  },
  MeshInstance3D = { transparency = "give color an alpha" },
  Light3D = { light_color = "set color", light_energy = "set energy", omni_range = "set range",
    spot_range = "set range", omni_attenuation = "set attenuation", spot_angle = "set angle, in radians" },
  Sprite3D = { modulate = "set color", pixel_size = "set height, in metres" },
  Particles3D = { explosiveness = "set one_shot, or call burst", process_material = "set its own properties" },
  NavigationAgent3D = {
    radius = "use avoidance_radius",
    time_horizon_agents = "use time_horizon",
    neighbor_distance = "it follows from time_horizon",
    max_neighbors = "it follows from time_horizon",
  },
  Control = {
    custom_minimum_size = "use min_size",
    focus_mode = "use focusable",
    mouse_filter = "override stops_mouse",
    modulate = "set color or background",
    size_flags_horizontal = LAYOUT,
    size_flags_vertical = LAYOUT,
    anchors_preset = LAYOUT,
    horizontal_alignment = "use align",
    tooltip_text = "show a Label while is_hovered()",
    z_index = "use process_priority",
  },
  Button = { toggle_mode = "use a CheckBox", button_down = "use pressed", button_up = "use pressed" },
}
