format: 1
preset: best
seed: 0
population: 96
generations: null
steps: 300000000
minutes: null
until_solved: false
init: null
validate_every: 25
checkpoint_seconds: 10.0
plots: false
task:
  name: pacman
  opponent: ['followers:noise=0.1', near_optimal, random]
  test_opponent: null
  held_out: ['followers:noise=0.5', 'rhea:calls=200']
  episodes: 24
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  maze: normal
  pills: false
  fright_ticks: 30
  max_ticks: 300
  inputs: default
  pacman_inputs: paths
  validation_episodes: 500
  test_episodes: 1000
encoding:
  name: mlp
  hidden: [12]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
