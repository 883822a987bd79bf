require("lope").root:add_child(require("lope.level").load "level.obj")
