format: 1
preset: best
seed: 0
population: 48
generations: null
steps: 120000000
minutes: null
until_solved: false
init: null
validate_every: 80
checkpoint_seconds: 10.0
plots: false
task:
  name: nero_battle
  opponent: [hunter, random, past]
  test_opponent: null
  held_out: [untrained, idle]
  episodes: 8
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  past_champions: 8
  challenges: 0
  simulations: 0
  teacher: null
  validation_episodes: 40
  test_episodes: 200
  robots: 50
  walls: [250.0, 180.0, 250.0, 300.0, 550.0, 500.0, 550.0, 620.0]
  flag: [400.0, 200.0]
  inputs: battle
  training_robots: 16
  max_ticks: 900
encoding:
  name: mlp
  hidden: [6]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: cma_es
  sigma: 0.5
