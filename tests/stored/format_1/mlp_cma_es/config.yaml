format: 1
preset: default
seed: 0
population: 8
generations: 3
steps: null
minutes: null
until_solved: false
init: null
validate_every: 2
checkpoint_seconds: 10.0
plots: false
task:
  name: cartpole
  episodes: 2
  validation_episodes: 8
  test_episodes: 20
encoding:
  name: mlp
  hidden: [4]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: cma_es
  sigma: 1.0
