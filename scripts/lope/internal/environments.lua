-- The tables that `draw.get_environment` has given, so that a tween of one changes the picture.
return require("lope.host").make_keys_weak {}
