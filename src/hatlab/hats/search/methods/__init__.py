"""Ways to improve a hat game's bounds. Each is a generator of `(question, state)`, which `schedule` lists."""
