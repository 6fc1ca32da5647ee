(** A certificate that the rule accepts gives right figures and the right verdict. *)
From Certeq Require Export Rule Passes Mixtures.

(** What findings claim. The modifications are all those of Definitions.v: stochastic, and
    dependent on the whole history. *)
Definition correct (g : game) (π : policy) (f : findings) : Prop :=
  let m := subject f in
  (forall j, (j <= constraint_count g m)%nat -> value_in f j == V g m j π) /\
  match best_range f with
  | None => forall φ, ~ feasible g m π φ
  | Some (low, high) =>
      (exists φ, feasible g m π φ /\ V g m 0 (modify g m φ π) == low) /\
      (forall φ, feasible g m π φ -> V g m 0 (modify g m φ π) <= high)
  end.

Lemma Qlt_bool_iff x y : Qlt_bool x y = true <-> x < y.
Proof. unfold Qlt_bool. rewrite negb_true_iff, <- not_true_iff_false, Qle_bool_iff. lra. Qed.

Lemma values_meet_spec g m δ v π :
  (forall j, (j <= constraint_count g m)%nat -> v j == V g m j π) ->
  values_meet g m δ v = true <-> meets g m δ π.
Proof.
  intros E. unfold values_meet, meets, slack. rewrite forallb_forall. setoid_rewrite Qle_bool_iff.
  split; intros L j J; specialize (L j J); apply in_seq in J; rewrite E in * by lia; easy.
Qed.

Lemma multipliers_nonnegative g m λ : multipliers_ok g m λ = true -> nonnegative g m (multiplier λ).
Proof.
  intros [_ L]%andb_prop j _. rewrite forallb_forall in L. unfold multiplier.
  destruct (nth_in_or_default (pred j) λ 0) as [I | ->]; [now apply Qle_bool_iff, L | easy].
Qed.

Lemma member_is_choice g A m k :
  actions_exist g m k = true -> is_choice g m (by_node A (choice_of k)).
Proof.
  intros Exist τ told T. unfold by_node, choice_of.
  destruct (find _ k) as [[node played]|] eqn:E; [|easy]. apply find_some in E as [E _].
  destruct (nth_in_or_default told played told) as [I | ->]; [|easy].
  apply (proj1 (forallb_forall _ _) Exist) in E. apply (proj1 (forallb_forall _ _) E) in I.
  unfold actions in *. rewrite Nat.ltb_lt, seq_length in I. apply in_seq. lia.
Qed.

Section Agent.
  Variables (g : game) (A : automaton) (π : policy) (m : agent).
  Hypotheses (G : is_game g) (F : follows g A π).
  Hypotheses (M : In m (agents g)) (D : defined_on g A (nodes g A m) = true).

  Lemma dual_value_correct w λ : dual_value g A m w λ == dual g m π w (multiplier λ).
  Proof. unfold dual_value. now rewrite (best_over_nodes_correct g A m π). Qed.

  Lemma policy_value_correct j : member_value g A m [] j == V g m j π.
  Proof.
    unfold member_value. rewrite (value_over_nodes_correct g A m π) by easy. now apply value_obey.
  Qed.

  Theorem witness_reached witness :
    distribution witness fst -> forallb (fun k => actions_exist g m (snd k)) witness = true ->
    exists φ, is_modification g m φ /\
      forall j, mixed_value g A m witness j == V g m j (modify g m φ π).
  Proof.
    rewrite forallb_forall. intros T Exist.
    destruct (lemma_b_1 g m π witness fst (fun k => deterministic (by_node A (choice_of (snd k))))
                (proj1 F) M T) as (φ & Φ & Value).
    { auto using deterministic_is_modification, member_is_choice. }
    exists φ. split; [easy|]. intros j. unfold mixed_value, member_value, V.
    rewrite Value, total_sum. apply sum_ext. intros k K.
    now rewrite (value_over_nodes_correct g A m π) by auto using member_is_choice.
  Qed.

  Lemma weigh_correct e : evidence_ok g A m e = true -> correct g π (weigh g A m e).
  Proof.
    intros Ok. pose proof (proj1 F) as Π. split.
    - intros j J. unfold value_in. cbn [weigh values subject] in *.
      rewrite (nth_indep _ 0 (member_value g A m [] O)) by (rewrite map_length, seq_length; lia).
      rewrite map_nth, seq_nth by lia. apply policy_value_correct.
    - destruct e as [μ | λ witness]; simpl in *; rewrite !andb_true_iff in Ok.
      + destruct Ok as [Λ%multipliers_nonnegative Negative%Qlt_bool_iff].
        rewrite dual_value_correct in Negative. intros φ. eapply ray_refutes; eauto.
      + destruct Ok as ((((Λ%multipliers_nonnegative & _) & T) & Exist) & Meet).
        apply is_distribution_spec in T.
        destruct (witness_reached witness T Exist) as (φ & Φ & Value). split.
        * exists φ. rewrite Value. split; [split|]; try easy. eapply values_meet_spec; eauto.
        * intros ψ Ψ. rewrite dual_value_correct. now apply multipliers_bound.
  Qed.
End Agent.

Section Verdict.
  Variables (g : game) (π : policy) (ε δ : Q).

  Lemma shown_admissible_spec f :
    correct g π f -> shown_admissible g δ f = true <-> admissible g (subject f) δ π.
  Proof.
    intros [Values Range]. unfold shown_admissible, range_shows, admissible.
    destruct (best_range f) as [[low high]|].
    - rewrite (values_meet_spec _ _ _ _ _ Values).
      destruct Range as [(φ & ? & _) _]. intuition eauto.
    - split; [easy|]. intros (_ & φ & Φ). now apply Range in Φ.
  Qed.

  Lemma shown_to_gain_sound f : correct g π f -> shown_to_gain ε f = true -> let m := subject f in
    exists φ, feasible g m π φ /\ V g m 0 π + ε < V g m 0 (modify g m φ π).
  Proof.
    intros [Values Range]. unfold shown_to_gain, range_shows.
    destruct (best_range f) as [[low high]|]; [|easy]. destruct Range as [(φ & Φ & Low) _].
    rewrite Qlt_bool_iff, Values, <- Low by lia. eauto.
  Qed.

  Lemma shown_content_sound f :
    correct g π f -> shown_content ε f = true -> content g (subject f) ε π.
  Proof.
    intros [Values Range]. unfold shown_content, range_shows.
    destruct (best_range f) as [[low high]|]; [|easy].
    rewrite Qle_bool_iff, Values by lia. intros High φ Φ. apply Range in Φ. lra.
  Qed.

  Lemma judge_sound found v : (forall f, In f found -> correct g π f) ->
    judge g ε δ found = Some v -> holds g v (map subject found) ε δ π.
  Proof.
    intros C. unfold judge. destruct (existsb _ found) eqn:Some_inadmissible.
    { intros [= <-]. apply existsb_exists in Some_inadmissible as (f & I & N%negb_true_iff).
      exists (subject f). split; [now apply in_map|].
      now rewrite <- shown_admissible_spec, N by auto. }
    assert (Admissible : forall m, In m (map subject found) -> admissible g m δ π).
    { intros m (f & <- & I)%in_map_iff. apply shown_admissible_spec, not_false_iff_true; [auto|].
      intros N. apply not_true_iff_false in Some_inadmissible.
      apply Some_inadmissible, existsb_exists. exists f. now rewrite N. }
    destruct (existsb (shown_to_gain ε) found) eqn:Gain.
    { intros [= <-]. apply existsb_exists in Gain as (f & I & Gain).
      destruct (shown_to_gain_sound f (C f I) Gain) as (φ & ?). split; eauto using in_map. }
    destruct (forallb _ found) eqn:Content; [|easy]. rewrite forallb_forall in Content.
    intros [= <-] m I. split; [auto|]. apply in_map_iff in I as (f & <- & I).
    auto using shown_content_sound.
  Qed.

  (** At most one verdict holds, so the one that the rule gives is the right one. *)
  Theorem verdict_unique who v v' : holds g v who ε δ π -> holds g v' who ε δ π -> v = v'.
  Proof.
    assert (No_gain : holds g Equilibrium who ε δ π -> ~ holds g ProfitableDeviation who ε δ π).
    { intros E (_ & m & φ & M & Φ & Gain). apply (E m M) in Φ. lra. }
    assert (No_breach : forall v,
      holds g v who ε δ π -> holds g Infeasible who ε δ π -> v = Infeasible).
    { intros [] H (m & M & N); [| |easy]; destruct N; now apply H. }
    destruct v, v'; intros; try tauto; auto; symmetry; auto.
  Qed.
End Verdict.

Theorem rule_sound g A π ε δ given v found :
  is_game g -> follows g A π -> rule g A ε δ given = Some (v, found) ->
  holds g v (map fst given) ε δ π /\
  map subject found = map fst given /\ forall f, In f found -> correct g π f.
Proof.
  intros G F. unfold rule. destruct (forallb _ given) eqn:Accepted; [|easy].
  rewrite forallb_forall in Accepted. destruct (judge _ _ _ _) eqn:Judged; [|easy].
  intros [= -> Found]. rewrite Found in Judged.
  assert (Subjects : map subject found = map fst given) by now rewrite <- Found, map_map.
  assert (C : forall f, In f found -> correct g π f).
  { rewrite <- Found. intros f (x & <- & I%Accepted)%in_map_iff.
    apply andb_prop in I as [[M%Nat.ltb_lt D]%andb_prop Ok].
    apply weigh_correct; auto. apply in_seq. lia. }
  split; [|easy]. rewrite <- Subjects. now apply judge_sound.
Qed.
