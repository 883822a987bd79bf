#!/bin/sh
# Makes all of the game's art and sound again. It needs Blender, Python with NumPy, and oggenc.
# The levels' Blender files are left in this folder. To edit one by hand, export it as export() in kit.py does.
set -e
cd "$(dirname "$0")"
export PYTHONDONTWRITEBYTECODE=1
python3 make_folk.py
for script in ${*:-make_village.py make_millwater.py make_moon.py make_props.py make_skies.py make_sounds.py}; do
  blender --background --factory-startup --python-exit-code 1 \
    --python-expr "import runpy, sys; sys.path.insert(0, '.'); runpy.run_path('$script')" >/dev/null
done
