title: Bound (15) and Corollary 5.1 fail on a run of Algorithm 1
about: >-
  The game of bound-15.yaml. The oracle's only answer is action 1 while lambda is below 2/3 and
  action 0 above it, so half of the iterates break the constraint by 1/2, however long the run.
  2,500 is the T that Corollary 5.1 gives for eps = 1/5.
game:
  agents:
    - actions: 2
      reward: [[1/3, 1/3], [1, 1]]
      constraints:
        - {reward: [[1, 1], [0, 0]], at_least: 1/2, slack: 1/2}
    - actions: 2
      reward: [[1/3, 1], [1/3, 1]]
      constraints:
        - {reward: [[1, 0], [1, 0]], at_least: 1/2, slack: 1/2}
policy:
  joint: 1/4
expect:
  options: {iterations: 2500, eps: 1/5}
  verdict: equilibrium
  claims: {theorem-3.gap: holds, theorem-3.violation: fails, corollary-5.1: fails}
  agents:
    - &each
      mean_gap: -11/1250
      gap_bound: 1/25
      mean_violation: 1283/2500
      violation_bound: 1/5
      oracle_eps: 0
    - *each
