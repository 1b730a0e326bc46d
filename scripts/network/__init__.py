"""Training of the evaluation network. `docs/network.md` has the recipe."""
