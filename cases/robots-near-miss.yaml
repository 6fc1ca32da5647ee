title: Two robots, and a signal that is too safe
about: >-
  Two robots meet in a narrow corridor, and each earns 1 for every step that it spends on the far
  side. If both go they collide, and still scrape past three times in four. The warehouse allows a
  tenth of a collision per meeting. This signal never lets them collide. Always pushing in would
  break the budget, but pushing in now and then does not.
game:
  horizon: 3
  states: [facing, red waits, blue waits, clear]
  initial: {facing: 1}
  transitions: # [state][red's action][blue's action]
    - [[{facing: 1}, {red waits: 1}], [{blue waits: 1}, {clear: 3/4, facing: 1/4}]]
    - [[{red waits: 1}, {red waits: 1}], [{clear: 1}, {clear: 1}]]
    - [[{blue waits: 1}, {clear: 1}], [{blue waits: 1}, {clear: 1}]]
    - [[{clear: 1}, {clear: 1}], [{clear: 1}, {clear: 1}]]
  agents:
    - name: red
      actions: [yield, go]
      reward: [&none [[0, 0], [0, 0]], *none, &all [[1, 1], [1, 1]], *all]
      constraints:
        - &budget {name: collisions, reward: [[[0, 0], [0, 1]], *none, *none, *none], at_most: 1/10}
    - name: blue
      actions: [yield, go]
      reward: [*none, *all, *none, *all]
      constraints: [*budget]
policy:
  joint: # [state]
    - [[0, 1/2], [1/2, 0]]
    - [[0, 0], [1, 0]]
    - [[0, 1], [0, 0]]
    - [[1, 0], [0, 0]]
expect:
  verdict: profitable_deviation
  claims:
    lemma-a.1: holds
    lemma-b.1: holds
    theorem-1.1: holds
    theorem-1.2: holds
    theorem-2: holds
    lemma-e.1: holds
    lambda-box: holds
    bound-42: holds
  agents:
    - &each
      values: [3/2, 0]
      slacks: [1/10]
      feasible: true
      best: 563/360
      gap: 23/360
      lambda: [23/36]
      deterministic_best: 3/2
      markov_deterministic_best: 3/2
      slater_slack: 1/10
      lambda_max: [23/36]
      lambda_bound: [30]
      vertices: [[0, 0], [0, 1/8], [3/16, 13/32], [63/64, 129/128], [3/2, 0], [119/64, 9/16],
        [119/64, 73/128]]
    - *each
