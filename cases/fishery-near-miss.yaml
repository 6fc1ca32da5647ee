title: A fishery whose lottery sometimes has two winners
about: >-
  Two fleets fish one stock for three seasons. Heavy fishing lands more, and may leave the stock
  low. A treaty asks for 2.75 healthy seasons on average. In this plan the second season's lottery
  gives both fleets a heavy licence one time in fifty.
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
    - [[[0, 0.49], [0.49, 0.02]], *light]
    - [&heavy [[0, 0], [0, 1]], *heavy]
expect:
  verdict: infeasible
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
      values: [699/100, 137/50]
      slacks: [-1/100]
      feasible: false
      best: 36949/5300
      gap: -49/2650
      lambda: [98/53]
      deterministic_best: 1349/200
      markov_deterministic_best: 1349/200
      slater_slack: 49/400
      lambda_max: [98/53]
      lambda_bound: [3600/49]
      vertices: [[4647/800, 1149/400], [949/160, 1051/400], [4047/640, 3553/1600],
        [10491/1600, 1697/800], [1349/200, 1149/400], [699/100, 137/50], [2897/400, 1697/800],
        [2947/400, 1797/800], [2947/400, 243/100]]
    - *each
