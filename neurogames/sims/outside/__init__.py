"""Games from outside the package, fitted to its contracts: users' own, and those of gymnax, pgx and Gymnasium."""
