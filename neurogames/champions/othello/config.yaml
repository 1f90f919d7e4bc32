format: 1
preset: best
seed: 0
population: 256
generations: null
steps: 120000000
minutes: null
until_solved: false
init: null
validate_every: 150
checkpoint_seconds: 10.0
plots: false
tensorboard: false
task:
  name: othello
  opponent: [random, past]
  test_opponent: wpc
  held_out: [idle, 'uct:simulations=100']
  episodes: 48
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  past_champions: 8
  duels: 0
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
  training_opening: 6
  training_plies: null
  training_noise: 0.05
  warm_up: 0
  knockout: 0
  material_start: false
  predictions: 0
  trace: 0.9
  win: 1.0
  draw: 0.5
  loss: 0.0
  lead: 0.01
  validation_episodes: 2000
  test_episodes: 2000
  inputs: default
encoding:
  name: ntuple
  tuples: ['6', 2x3]
  symmetry: all
  grid: []
  other_features: false
optimizer:
  name: td
  trace: 0.5
  rate: 0.03
  stretch: 32
  updates: 16
  spread: 0.0
  stakes: true
