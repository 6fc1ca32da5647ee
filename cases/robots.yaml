title: Two robots in a corridor
about: >-
  Two robots meet in a narrow corridor, and each earns 1 for every step that it spends on the far
  side. If both go they collide, and still scrape past three times in four. The warehouse allows a
  tenth of a collision per meeting. The signal waves both on at the start one time in ten, which
  leaves no budget for pushing in.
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
  joint: # [step][state]
    - [[[0, 0.45], [0.45, 0.1]], &red [[0, 0], [1, 0]], &blue [[0, 1], [0, 0]], &rest [[1, 0], [0, 0]]]
    - &later [[[0, 1/2], [1/2, 0]], *red, *blue, *rest]
    - *later
expect:
  verdict: equilibrium
  claims:
    lemma-a.1: holds
    lemma-b.1: holds
    theorem-1.1: holds
    theorem-1.2: not_applicable
    theorem-2: holds
    lemma-e.1: holds
    lambda-box: holds
    bound-42: holds
  agents:
    - &each
      values: [121/80, 1/10]
      slacks: [0]
      feasible: true
      best: 121/80
      gap: 0
      lambda: [3/4]
      deterministic_best: 121/80
      markov_deterministic_best: 121/80
      slater_slack: 1/10
      lambda_max: [59/8]
      lambda_bound: [30]
      vertices: [[0, 0], [0, 9/80], [27/160, 117/320], [31/40, 0], [567/640, 1161/1280],
        [631/640, 1161/1280], [121/80, 1/10], [487/320, 9/80], [1137/640, 847/1280],
        [1181/640, 99/160], [1181/640, 803/1280]]
    - *each
