(** A pass over the nodes computes what the same recursion over all histories does, for every
    policy that follows the automaton. *)
From Certeq Require Export Nodes.

Lemma state_of_position A τ : fst (position_of A τ) = current τ.
Proof. now destruct τ. Qed.

Lemma lookup_map f layer p : In p layer -> lookup (map (fun p => (p, f p)) layer) p = f p.
Proof.
  induction layer as [|key]; simpl; [easy|]. destruct (position_eq_dec key p) as [->|]; tauto.
Qed.

Lemma unplayable g m row a told :
  playable g m row a = false -> In told (actions g m) -> row (with_action m told a) == 0.
Proof.
  intros U T. apply Qeq_bool_iff, not_false_iff_true. intros N.
  apply not_true_iff_false in U. apply U, existsb_exists. exists told. now rewrite N.
Qed.

Section Passes.
  Variables (g : game) (A : automaton) (m : agent) (π : policy).
  Hypotheses (F : follows g A π) (M : In m (agents g)) (D : defined_on g A (nodes g A m) = true).

  Section Recursion.
    Variables (pick : nat -> position -> action -> (action -> Q) -> Q) (r : reward).
    Hypothesis pick_proper : forall h p told,
      Proper (pointwise_relation _ Qeq ==> Qeq) (pick h p told).

    Let one_step (later : history -> Q) τ := Σ told ∈ actions g m,
      pick (step τ) (position_of A τ) told (reply g m (π τ) (worth g r later τ) told).

    (** Histories that the agent cannot bring about have weight 0, so only children matter. *)
    Lemma node_value_correct later table τ :
      distribution (joints g) (row_at A τ) ->
      (forall a s, In (position_of A (Then τ a s)) (children g A m (step τ) (position_of A τ)) ->
         later (Then τ a s) == table (position_of A (Then τ a s))) ->
      one_step later τ == node_value g A m pick r table (step τ) (position_of A τ).
    Proof.
      intros Row Later. unfold node_value. rewrite total_sum. apply sum_ext. intros told T.
      apply pick_proper. intros b. rewrite total_sum, sum_filter, sum_map, sum_filter.
      apply sum_ext. intros a I. simpl. fold (row_at A τ).
      assert (Same := proj2 F τ Row _ (with_action_in_range g m a told I T)).
      destruct (playable g m (row_at A τ) a) eqn:P, (b =? _); try easy; rewrite Same.
      - apply Qmult_comp; [easy|]. unfold node_worth. rewrite total_sum, state_of_position.
        apply Qplus_inj_l, sum_ext. intros x X. rewrite Later; [easy|].
        apply in_flat_map. exists a. rewrite filter_In, state_of_position, in_map_iff.
        split; [easy | now exists x].
      - rewrite (unplayable _ _ _ _ _ P T). ring.
    Qed.

    Variable f : nat -> history -> Q.
    Hypotheses (f_last : forall τ, f O τ == 0) (f_step : forall n τ, f (S n) τ == one_step (f n) τ).

    Lemma pass_from_correct n : forall τ layer,
      defined_on g A (nodes_from g A m n (step τ) layer) = true -> In (position_of A τ) layer ->
      f n τ == lookup (pass_from g A m pick r n (step τ) layer) (position_of A τ).
    Proof.
      induction n as [|n IH]; intros τ layer Defined I; [apply f_last|].
      simpl in *. unfold defined_on in Defined. rewrite forallb_app, andb_true_iff in Defined.
      destruct Defined as [Here Later].
      rewrite lookup_map, f_step by easy. apply node_value_correct.
      - rewrite forallb_forall in Here. apply is_distribution_spec, (Here (_, _)), in_map, I.
      - intros a s C. apply (IH (Then τ a s)); [easy|]. apply nodup_In, in_flat_map. eauto.
    Qed.

    Lemma pass_correct : pass g A m pick r == expect (initial g) (fun s => f (horizon g) (Start s)).
    Proof.
      unfold pass. rewrite total_sum. apply sum_ext. intros x X.
      rewrite (pass_from_correct _ (Start (fst x)) _ D); [easy|]. apply in_map_iff. now exists x.
    Qed.
  End Recursion.

  Theorem best_over_nodes_correct r : best_over_nodes g A m r == best g m π r.
  Proof. apply pass_correct; [exact _ | easy | easy]. Qed.

  Theorem value_over_nodes_correct choice r : is_choice g m (by_node A choice) ->
    value_over_nodes g A m choice r == value g (modify g m (deterministic (by_node A choice)) π) r.
  Proof.
    intros C. apply pass_correct; [|easy|].
    - intros h p told f k E. apply E.
    - intros n τ. now apply deterministic_step.
  Qed.
End Passes.

Lemma some_joint counts : ~ In O counts -> profiles counts <> [].
Proof.
  induction counts as [|[|n] counts IH]; simpl; [easy | tauto |].
  destruct (profiles counts); [tauto | easy].
Qed.

(** Every automaton is followed by some policy, so no theorem above is about nothing. *)
Theorem follower_exists g A : is_game g -> exists π, follows g A π.
Proof.
  intros [Some%some_joint _]. fold (joints g) in Some. set (count := Σ _ ∈ joints g, 1).
  assert (Positive : 0 < count).
  { unfold count. destruct (joints g) as [|a rest]; [easy|]. simpl.
    pose proof (sum_nonneg rest (fun _ => 1) ltac:(easy)). lra. }
  exists (fun τ => if is_distribution (joints g) (row_at A τ) then row_at A τ
                   else fun _ => 1 / count).
  split.
  - intros τ. destruct (is_distribution _ _) eqn:E; [now apply is_distribution_spec|]. split.
    + intros. apply Qle_shift_div_l; lra.
    + unfold Qdiv. rewrite <- sum_scale_right. fold count. field. lra.
  - now intros τ ->%is_distribution_spec.
Qed.
