(** Definitions.v gives values by recursion. They are the paper's sums over histories, (22). *)
From Certeq Require Export Sums.

Section Measures.
  Variables (g : game) (π : policy) (r : reward).
  Hypotheses (G : is_game g) (Π : is_policy g π).

  (** The histories with h joint actions and their probabilities, by (16) to (18). At the horizon
      they end in a spare state, on which nothing depends. *)
  Fixpoint measure (h : nat) : list (history * Q) :=
    match h with
    | O => map (fun y => (Start (fst y), snd y)) (initial g)
    | S h =>
        let extend τ p a := map (fun y => (Then τ a (fst y), p * π τ a * snd y))
                                (transition g (step τ) (current τ) a) in
        flat_map (fun '(τ, p) => flat_map (extend τ p) (joints g)) (measure h)
    end.

  Fixpoint earned (τ : history) : Q :=
    match τ with Start _ => 0 | Then τ a _ => earned τ + r (step τ) (current τ) a end.

  Let past_and_future h n := Σ x ∈ measure h, snd x * (earned (fst x) + value_from g π r n (fst x)).

  Lemma one_step_on h n : past_and_future (S h) n == past_and_future h (S n).
  Proof.
    unfold past_and_future. simpl. rewrite sum_flat_map. apply sum_ext. intros [τ p] _. simpl.
    rewrite sum_flat_map, <- (mean_const _ _ (earned τ) (Π τ)), <- sum_plus, sum_scale.
    apply sum_ext. intros a _. rewrite sum_map. simpl.
    rewrite <- Qmult_plus_distr_r, Qmult_assoc. unfold worth, expect. rewrite Qplus_assoc.
    rewrite <- (mean_const _ _ (earned τ + _) (proj2 (proj2 G) (step τ) (current τ) a)).
    rewrite <- sum_plus, sum_scale. apply sum_ext. intros. ring.
  Qed.

  Theorem value_as_sum : value g π r == Σ x ∈ measure (horizon g), snd x * earned (fst x).
  Proof.
    assert (E : forall h n, past_and_future h n == past_and_future O (h + n)%nat).
    { induction h as [|h IH]; intros n; [easy|]. now rewrite one_step_on, IH, Nat.add_succ_r. }
    specialize (E (horizon g) O). rewrite Nat.add_0_r in E. unfold past_and_future in E.
    simpl in E. rewrite sum_map in E. simpl in E.
    setoid_rewrite Qplus_0_r in E. now setoid_rewrite Qplus_0_l in E.
  Qed.
End Measures.
