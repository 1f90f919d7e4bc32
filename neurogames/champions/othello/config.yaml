format: 1
preset: best
seed: 0
population: 64
generations: null
steps: 150000000
minutes: null
until_solved: false
init: null
validate_every: 20
checkpoint_seconds: 10.0
plots: false
task:
  name: othello
  opponent: [wpc, random, past]
  test_opponent: null
  held_out: [idle, 'uct:simulations=100']
  episodes: 48
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  past_champions: 8
  challenges: 0
  simulations: 0
  teacher: null
  depth: 1
  extension: 0
  max_plies: 200
  opening: 0
  noise: 0.1
  colours: both
  training_depth: null
  training_opening: null
  training_plies: null
  training_noise: null
  warm_up: 0
  knockout: 0
  win: 1.0
  draw: 0.5
  loss: 0.0
  lead: 0.01
  validation_episodes: 2000
  test_episodes: 2000
  inputs: pairs
encoding:
  name: mlp
  hidden: []
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
