format: 1
preset: best
seed: 0
population: 96
generations: null
steps: 200000000
minutes: null
until_solved: false
init: null
validate_every: 40
checkpoint_seconds: 10.0
plots: false
task:
  name: skirmish
  opponent: [kiter, nokav, withdrawer, gatherer, random, past]
  test_opponent: null
  held_out: [charger, attack_closest, attack_weakest, idle, pgs]
  episodes: 8
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  past_champions: 16
  challenges: 0
  simulations: 0
  teacher: null
  validation_episodes: 100
  test_episodes: 1000
  inputs: aware
  units: 8
  ranged: 0.5
  max_rounds: 250
encoding:
  name: mlp
  hidden: [16]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
