return { lives = 3, score = function(coins) return coins * 10 end }
