sensors:
  closest_x:
    far_left: falls -0.054 -0.017
    left: triangle -0.068 -0.012 -0.008
    ahead: triangle -0.025 0.005 0.025
    right: triangle 0.015 0.016 0.061
    far_right: rises 0.024 0.06
    in_line: trapezoid -0.08 -0.07 0.03 0.07
  lowest_x:
    far_left: falls -0.12 -0.03
    left: triangle -0.13 -0.03 -0.03
    ahead: triangle -0.03 -0.01 0.04
    right: triangle -0.01 0.02 0.12
    far_right: rises 0.02 0.14
    in_line: trapezoid -0.17 -0.08 0.07 0.2
  lowest_y:
    low: falls 1.8 2.7
  distribution:
    compact: falls 1.7 2.5
  bonus:
    present: rises 0.1 1
  bonus_x:
    left: falls -0.18 0.03
    ahead: triangle -0.18 0.01 0.23
    reachable: trapezoid -0.9 -0.9 0.7 1.4
    right: rises -0.02 0.21
  bunker_x:
    left: falls -0.2 -0.04
    near: trapezoid -0.27 -0.14 0.23 0.42
    right: rises 0.04 0.25
  cover:
    none: falls -0.02 0.25
    solid: rises 0.23 0.68
  bomb_x:
    left: trapezoid -0.31 -0.22 -0.06 0.01
    above: trapezoid -0.5 -0.25 0.25 0.4
    on_target: trapezoid -0.19 -0.11 0.1 0.15
    right: trapezoid 0 0.02 0.2 0.31
  bomb_y:
    past_bunkers: falls 0.42 0.85
  danger:
    high: rises 1.1 1.9
  left_edge:
    at: falls -0.04 0.22
    near: falls 0.3 0.348
  right_edge:
    at: falls 0 0.24
    near: falls 0.307 0.345

outputs:
  move:
    hard_left: triangle -1.4 -0.9 -0.6
    left: triangle -0.6 -0.2 -0.1
    still: triangle -0.2 0.1 0.4
    right: triangle -0.2 0.6 0.8
    hard_right: triangle 0.7 1.1 1.4
  fire:
    hold: triangle -0.7 -0.5 -0.2
    shoot: triangle -0.1 0.6 1

selector:
- if danger is high and bunker_x is near and cover is solid and bomb_y is not past_bunkers then shelter with 0.9
- if danger is high and bomb_x is above then avoid
- if lowest_y is low then lowest with 0.3
- if bonus is present and bonus_x is reachable and distribution is not compact then bonus with 0.2
- always closest with 0.3

behaviours:
  closest:
  - if closest_x is far_left and left_edge is not near then move is hard_left
  - if closest_x is left and left_edge is not near then move is left with 0.8
  - if closest_x is ahead then move is still
  - if closest_x is right and right_edge is not near then move is right
  - if closest_x is far_right and right_edge is not near then move is hard_right with 0.8
  - if cover is none then fire is shoot
  lowest:
  - if lowest_x is far_left and left_edge is not near then move is hard_left
  - if lowest_x is left and left_edge is not near then move is left
  - if lowest_x is ahead then move is still with 0.9
  - if lowest_x is right and right_edge is not near then move is right
  - if lowest_x is far_right and right_edge is not near then move is hard_right
  - if lowest_x is in_line then fire is shoot
  - if closest_x is in_line then fire is shoot
  bonus:
  - if bonus_x is left and left_edge is not near then move is hard_left with 0.9
  - if bonus_x is ahead then move is still
  - if bonus_x is right and right_edge is not near then move is hard_right with 0.9
  - if bonus_x is ahead and cover is none then fire is shoot with 0.8
  - always fire is hold with 0.1
  shelter:
  - if bunker_x is left then move is left
  - if bunker_x is near then move is still with 0.7
  - if bunker_x is right then move is right with 0.9
  avoid:
  - if bomb_x is left and right_edge is not at then move is hard_right with 0.9
  - if bomb_x is right and left_edge is not at then move is hard_left
  - if bomb_x is on_target and right_edge is at then move is hard_left with 0.3
  - if bomb_x is on_target and left_edge is at then move is hard_right with 0.5
  - if cover is none then fire is shoot with 0.9
