format: 1
preset: default
seed: 0
population: 8
generations: 3
steps: null
minutes: null
until_solved: false
init: null
validate_every: 2
checkpoint_seconds: 10.0
plots: false
task:
  name: space_invaders
  bomb_chance: 0.6
  aimed_share: 0.3
  bonus_chance: 0.01
  episodes: 2
  validation_episodes: 8
  test_episodes: 20
encoding:
  name: fuzzy
  file: |
    # The player `fuzzy`. Lengths are in hundreds of pixels; x is to the right of the ship and y above it.

    sensors:
      closest_x:
        far_left: falls -0.06 -0.02
        left: triangle -0.06 -0.02 0
        ahead: triangle -0.02 0 0.02
        right: triangle 0 0.02 0.06
        far_right: rises 0.02 0.06
        in_line: trapezoid -0.1 -0.06 0.06 0.1
      lowest_x:
        far_left: falls -0.12 -0.04
        left: triangle -0.12 -0.04 0
        ahead: triangle -0.04 0 0.04
        right: triangle 0 0.04 0.12
        far_right: rises 0.04 0.12
        in_line: trapezoid -0.2 -0.12 0.12 0.2
      lowest_y:
        low: falls 1.8 2.6
      distribution:
        compact: falls 1.5 2.5
      bonus:
        present: rises 0 1
      bonus_x:
        left: falls -0.2 0
        ahead: triangle -0.2 0 0.2
        reachable: trapezoid -1 -0.5 0.5 1
        right: rises 0 0.2
      bunker_x:
        left: falls -0.2 -0.05
        near: trapezoid -0.3 -0.15 0.15 0.3
        right: rises 0.05 0.2
      cover:
        none: falls 0 0.25
        solid: rises 0.25 0.75
      bomb_x:
        left: trapezoid -0.3 -0.2 -0.01 0
        above: trapezoid -0.4 -0.25 0.25 0.4
        on_target: trapezoid -0.17 -0.16 0.16 0.17
        right: trapezoid -0.01 0 0.2 0.3
      bomb_y:
        past_bunkers: falls 0.5 0.8
      danger:
        high: rises 1 2
      left_edge:
        at: falls 0 0.2
        near: falls 0.3 0.35
      right_edge:
        at: falls 0 0.2
        near: falls 0.3 0.35

    outputs:
      move:  # The ship stands below 0.2, goes slowly up to 0.6, and fast from there.
        hard_left: triangle -1.4 -1 -0.6
        left: triangle -0.8 -0.4 0
        still: triangle -0.4 0 0.4
        right: triangle 0 0.4 0.8
        hard_right: triangle 0.6 1 1.4
      fire:  # The ship fires above 0.
        hold: triangle -1 -0.5 0
        shoot: triangle 0 0.5 1

    selector:  # The behaviour with the strongest rule is in charge.
      - if danger is high and bunker_x is near and cover is solid and bomb_y is not past_bunkers then shelter
      - if danger is high and bomb_x is above then avoid with 0.9
      - if lowest_y is low then lowest with 0.3
      - if bonus is present and bonus_x is reachable and distribution is not compact then bonus with 0.2
      - always closest with 0.1

    behaviours:
      closest:
        - if closest_x is far_left and left_edge is not near then move is hard_left
        - if closest_x is left and left_edge is not near then move is left
        - if closest_x is ahead then move is still
        - if closest_x is right and right_edge is not near then move is right
        - if closest_x is far_right and right_edge is not near then move is hard_right
        - if cover is none then fire is shoot
      lowest:
        - if lowest_x is far_left and left_edge is not near then move is hard_left
        - if lowest_x is left and left_edge is not near then move is left
        - if lowest_x is ahead then move is still
        - if lowest_x is right and right_edge is not near then move is right
        - if lowest_x is far_right and right_edge is not near then move is hard_right
        - if lowest_x is in_line then fire is shoot
        - if closest_x is in_line then fire is shoot
      bonus:
        - if bonus_x is left and left_edge is not near then move is hard_left
        - if bonus_x is ahead then move is still
        - if bonus_x is right and right_edge is not near then move is hard_right
        - if bonus_x is ahead and cover is none then fire is shoot
        - always fire is hold with 0.1
      shelter:
        - if bunker_x is left then move is left
        - if bunker_x is near then move is still
        - if bunker_x is right then move is right
      avoid:
        - if bomb_x is left and right_edge is not at then move is hard_right
        - if bomb_x is right and left_edge is not at then move is hard_left
        - if bomb_x is on_target and right_edge is at then move is hard_left with 0.5
        - if bomb_x is on_target and left_edge is at then move is hard_right with 0.5
        - if cover is none then fire is shoot
  rule_scale: 0.6
optimizer:
  name: sep_cma_es
  sigma: 0.2
