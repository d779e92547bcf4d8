"""How people word their requests. Only the simulator reads wording: no real model is held to it."""
