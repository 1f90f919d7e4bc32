format: 1
preset: best
seed: 0
population: 64
generations: null
steps: 600000000
minutes: null
until_solved: false
init: null
validate_every: 30
checkpoint_seconds: 10.0
plots: false
task:
  name: racing
  circuits: all
  track: null
  training_track: null
  angles: [60.0, 30.0, 15.0, 6.0, 0.0, -6.0, -15.0, -30.0, -60.0]
  inputs: map
  training_laps: 0.3
  training_margin: 0.6
  episodes: 24
  validation_episodes: 400
  test_episodes: 100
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
  sigma: 0.5
