(** Values are linear in the reward, and lie within its range times the horizon. *)
From Certeq Require Export Modifications.

Definition rational (n : nat) : Q := inject_Z (Z.of_nat n).

Lemma rational_succ n : rational (S n) == rational n + 1.
Proof. unfold rational. now rewrite Nat2Z.inj_succ, <- Z.add_1_r, inject_Z_plus. Qed.

Section Values.
  Variable g : game.

  Lemma worth_ext r f k τ a : (forall τ, f τ == k τ) -> worth g r f τ a == worth g r k τ a.
  Proof. intros E. unfold worth. now setoid_rewrite E. Qed.

  Lemma value_ext π π' r :
    (forall τ a, In a (joints g) -> π τ a == π' τ a) -> value g π r == value g π' r.
  Proof.
    intros E. apply expect_proper. intros s. generalize (Start s).
    induction (horizon g) as [|n IH]; intros τ; [easy|].
    apply sum_ext. intros a I. now rewrite (E τ a I), (worth_ext _ _ _ _ _ IH).
  Qed.

  Lemma value_obey m π r : In m (agents g) -> value g (modify g m obey π) r == value g π r.
  Proof. intros M. apply value_ext. intros. now apply modify_obey. Qed.

  Lemma value_linear {X} π (js : list X) w r :
    value g π (fun h s a => Σ j ∈ js, w j * r j h s a) == Σ j ∈ js, w j * value g π (r j).
  Proof.
    unfold value. setoid_rewrite expect_scale. rewrite <- expect_sum.
    apply expect_proper. intros s. generalize (Start s).
    induction (horizon g) as [|n IH]; intros τ; simpl.
    - rewrite sum_zero; [easy | intros; ring].
    - setoid_rewrite sum_scale. rewrite sum_swap. apply sum_ext. intros a _.
      rewrite (worth_ext _ _ _ _ _ IH). unfold worth. rewrite expect_sum, <- sum_plus, sum_scale.
      apply sum_ext. intros j _. rewrite <- expect_scale. ring.
  Qed.

  Lemma value_between π r low high :
    is_game g -> is_policy g π -> (forall h s a, In a (joints g) -> low <= r h s a <= high) ->
    rational (horizon g) * low <= value g π r <= rational (horizon g) * high.
  Proof.
    intros (_ & Ρ & P) Π B. apply mean_between; [easy|]. intros x _. generalize (Start (fst x)).
    induction (horizon g) as [|n IH]; intros τ.
    - simpl. change (rational 0) with 0. lra.
    - cbn [value_from]. apply mean_between; [apply Π|]. intros a I. rewrite rational_succ.
      specialize (B (step τ) (current τ) a I).
      pose proof (mean_between _ _ _ _ _ (P (step τ) (current τ) a)
                               (fun x _ => IH (Then τ a (fst x)))).
      unfold worth, expect. cbv beta in *. lra.
  Qed.
End Values.
