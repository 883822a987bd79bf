-- steps.navmesh is two floors of 6 by 6 m, one 2 m above the other, and a ramp 3 m wide between them.
local lope, nav = require "lope", require "lope.nav"

lope.root:add_child(nav.NavigationRegion3D { name = "Steps",
  navigation_mesh = nav.NavigationMesh3D.load("steps.navmesh") })
lope.root:add_child(nav.NavigationRegion3D { name = "Yard",
  navigation_mesh = nav.NavigationMesh3D.load("MeshInfo.json") })
