format: 1
preset: default
seed: 0
population: 6
generations: 3
steps: null
minutes: null
until_solved: false
init: null
validate_every: 2
checkpoint_seconds: 10.0
plots: false
task:
  name: nero_battle
  opponent: hunter
  test_opponent: null
  episodes: 2
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  challenges: 0
  simulations: 0
  teacher: null
  validation_episodes: 4
  test_episodes: 8
  robots: 50
  walls: [250.0, 180.0, 250.0, 300.0, 550.0, 500.0, 550.0, 620.0]
  flag: [400.0, 200.0]
  max_ticks: 900
encoding:
  name: mlp
  hidden: [2]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
