format: 1
preset: best
seed: 0
population: 96
generations: null
steps: 700000000
minutes: null
until_solved: false
init: null
validate_every: 30
checkpoint_seconds: 10.0
plots: false
tensorboard: false
task:
  name: space_battle_evolved
  opponent: [random, mixed, one_step, 'one_step:range=120', past]
  test_opponent: mixed
  held_out: [idle, rhea]
  episodes: 8
  peers: 0
  hall: 0
  hall_size: 50
  hall_every: 5
  pairing_episodes: 2
  past_champions: 16
  inputs: gunsight
  max_ticks: 2000
  training_ticks: null
  weapons: true
  lives: 1000
  missiles: [100, 30]
  turn: 4.0
  thrust: 0.15
  top_speed: 20.0
  shot_cost: 0
  missile: bomb
  missile_speed: 6.0
  missile_cooldown: 7
  missile_radius: 4.0
  missile_lifetime: 100
  bomb_radius: 30.0
  validation_episodes: 100
  test_episodes: 1000
  grid: 2
  holes: [1, 0, 0, 1]
  hole_radius: 75.0
  hole_force: 1.0
  hole_penalty: 4
  safe_zone: 10.0
  pack_lifetime: 500
  pack_cooldown: 250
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
