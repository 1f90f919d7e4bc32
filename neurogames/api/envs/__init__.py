"""Our games for other trainers: as Gymnasium's, PettingZoo's and batched JAX environments."""
