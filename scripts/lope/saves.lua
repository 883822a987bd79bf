return require("lope.internal.store").open("")
