require("lope").root:add_child(require("lope.ui").PauseMenu { has_options = true })
