title: Inequality (35) needs thresholds of at least 0
about: >-
  The threshold's norm is 3 and H R_max is 1, although Slater's condition holds with room to spare.
  The proof of Theorem 3 rests on (35), so the theorem is not applicable here.
game:
  agents:
    - actions: 2
      reward: [0, 1]
      constraints:
        - {reward: [1, 0], at_least: -3}
policy:
  joint: [0, 1]
expect:
  options: {iterations: 100}
  verdict: equilibrium
  claims: {theorem-3.gap: not_applicable, theorem-3.violation: not_applicable}
  agents:
    - {slacks: [3], mean_gap: 0, mean_violation: 0}
