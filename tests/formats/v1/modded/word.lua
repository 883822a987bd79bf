return { get = function() return "on disk" end }
