format: 1
preset: best
seed: 0
population: 128
generations: null
steps: 1000000000
minutes: null
until_solved: false
init: null
validate_every: 50
checkpoint_seconds: 10.0
plots: false
task:
  name: pacman_ghosts
  opponent: [cost_based, rule_based, advanced]
  test_opponent: null
  held_out: [random, 'olmcts:calls=200']
  episodes: 40
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  maze: [normal, easy, hard, expert]
  pills: false
  fright_ticks: 30
  max_ticks: 300
  inputs: default
  pacman_inputs: paths
  validation_episodes: 1000
  test_episodes: 1000
  objective: catch
encoding:
  name: mlp
  hidden: [16]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: cma_es
  sigma: 1.0
