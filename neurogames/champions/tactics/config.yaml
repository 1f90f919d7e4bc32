format: 1
preset: best
seed: 0
population: 32
generations: null
steps: 8000000
minutes: null
until_solved: false
init: null
validate_every: 25
checkpoint_seconds: 10.0
plots: false
task:
  name: tactics
  opponent: [greedy_action, random, past]
  test_opponent: null
  held_out: [idle, greedy_turn]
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
  validation_episodes: 160
  test_episodes: 400
  inputs: threats
  max_turns: 100
encoding:
  name: mlp
  hidden: []
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: cma_es
  sigma: 1.0
