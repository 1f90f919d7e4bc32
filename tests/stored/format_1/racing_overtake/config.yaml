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
  name: racing_overtake
  track: null
  training_track: null
  angles: [60.0, 30.0, 15.0, 6.0, 0.0, -6.0, -15.0, -30.0, -60.0]
  inputs: default
  driver: scripted
  handover: add
  opponent: scripted:pace=0.75,lanes=0.3
  episodes: 2
  validation_episodes: 4
  test_episodes: 8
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
