"""Many searches: sweeps, the splitting of capped ones, and --exhaust."""
