format: 1
preset: default
seed: 0
population: 64
generations: null
steps: 100000000
minutes: null
until_solved: false
init: null
validate_every: 20
checkpoint_seconds: 10.0
plots: false
task:
  name: roshambo
  opponent: mixed
  test_opponent: null
  episodes: 32
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  rounds: 200
  validation_episodes: 500
  test_episodes: 1000
encoding:
  name: mlp
  hidden: [8]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
