title: A fishery with a conservation floor
about: >-
  Two fleets fish one stock for three seasons. Heavy fishing lands more, and may leave the stock
  low. A treaty asks for 2.75 healthy seasons on average. The plan is a light first season, one
  heavy licence drawn by lot in the second, and an open third.
game:
  horizon: 3
  states: [healthy, low]
  initial: {healthy: 1}
  transitions: # [state][harbour's action][island's action], each [healthy, low]
    - [[[1, 0], [3/4, 1/4]], [[3/4, 1/4], [1/4, 3/4]]]
    - [[[1/2, 1/2], [0, 1]], [[0, 1], [0, 1]]]
  agents:
    - name: harbour
      actions: [light, heavy]
      reward:
        - [[2, 2], [3, 3]]
        - [[1/2, 1/2], [1, 1]]
      constraints:
        - &floor {name: healthy seasons, reward: [[[1, 1], [1, 1]], [[0, 0], [0, 0]]], at_least: 2.75}
    - name: island
      actions: [light, heavy]
      reward:
        - [[2, 3], [2, 3]]
        - [[1/2, 1], [1/2, 1]]
      constraints: [*floor]
policy:
  joint: # [season][state]
    - [&light [[1, 0], [0, 0]], *light]
    - [[[0, 1/2], [1/2, 0]], *light]
    - [&heavy [[0, 0], [0, 1]], *heavy]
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
      values: [7, 11/4]
      slacks: [0]
      feasible: true
      best: 7
      gap: 0
      lambda: [6/5]
      deterministic_best: 7
      markov_deterministic_best: 7
      slater_slack: 1/8
      lambda_max: [2]
      lambda_bound: [72]
      vertices: [[93/16, 23/8], [95/16, 21/8], [405/64, 71/32], [105/16, 17/8], [27/4, 23/8],
        [7, 11/4], [29/4, 17/8], [59/8, 9/4], [59/8, 39/16]]
    - *each
