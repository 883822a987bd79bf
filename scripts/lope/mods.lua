return require("lope.internal.modding").open()
