"""The machine: JAX's settings, the compilation cache, signals and other hosts."""
