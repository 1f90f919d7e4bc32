format: 1
preset: best
seed: 0
population: 64
generations: null
steps: 600000000
minutes: null
until_solved: false
init: null
validate_every: 20
checkpoint_seconds: 10.0
plots: false
task:
  name: racing_overtake
  circuits: all
  track: null
  training_track: null
  angles: [60.0, 30.0, 15.0, 6.0, 0.0, -6.0, -15.0, -30.0, -60.0]
  inputs: default
  driver: opponents/07ea5aa45696
  handover: add
  opponent: scripted:pace=0.75,lanes=0.3
  held_out: ['scripted:pace=0.6,lanes=0.6']
  episodes: 64
  validation_episodes: 1000
  test_episodes: 1000
encoding:
  name: mlp
  hidden: [8]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: cma_es
  sigma: 1.0
