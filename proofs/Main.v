(** The main theorems. proofs/check fails unless each is closed under the global context. *)
From Certeq Require Import Counterexample Measures.

(* The certificate rule *)
Print Assumptions verify_sound.
Print Assumptions rule_sound.
Print Assumptions verdict_unique.
Print Assumptions follower_exists.
Print Assumptions with_histories_correct.

(* Its parts *)
Print Assumptions modify_is_policy.
Print Assumptions dual_bounds.
Print Assumptions dual_attained.
Print Assumptions multipliers_bound.
Print Assumptions ray_refutes.
Print Assumptions best_over_nodes_correct.
Print Assumptions value_over_nodes_correct.
Print Assumptions witness_reached.

(* The paper *)
Print Assumptions value_as_sum.
Print Assumptions lemma_b_1.
Print Assumptions deterministic_suffices.
Print Assumptions theorem_1_1.
Print Assumptions theorem_1_2.
Print Assumptions tight_is_optimal.
Print Assumptions lemma_e_1_sum.
Print Assumptions lemma_e_1.
Print Assumptions c2_deviation.
Print Assumptions c2_near_equilibrium.
Print Assumptions c2_gain.
Print Assumptions c2_deterministic.
Print Assumptions c2_multipliers.
