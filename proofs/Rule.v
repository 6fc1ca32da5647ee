(** The certificate rule, as a function that runs. It is docs/certificates.md, and does the job of
    src/verify. *)
From Certeq Require Export Duality Nodes.

(** A member lists nodes, each with the action for each recommendation. It obeys elsewhere. *)
Definition member := list ((nat * position) * list action).

Inductive evidence :=
| Ray (μ : list Q)
| Bounds (λ : list Q) (witness : list (Q * member)).

Record findings := {
  subject : agent;
  values : list Q; (* V_0 to V_d of the policy *)
  best_range : option (Q * Q) (* None if no modification is feasible *)
}.

Definition node_eq_dec (x y : nat * position) : {x = y} + {x <> y}.
Proof. decide equality; auto using Nat.eq_dec, position_eq_dec. Defined.

Definition choice_of (k : member) (h : nat) (p : position) (told : action) : action :=
  match find (fun entry => if node_eq_dec (fst entry) (h, p) then true else false) k with
  | Some (_, played) => nth told played told
  | None => told
  end.

(** Constraints count from 1. *)
Definition multiplier (λ : list Q) (j : nat) : Q := nth (pred j) λ 0.

Definition Qlt_bool (x y : Q) : bool := negb (Qle_bool y x).

Section Rule.
  Variables (g : game) (A : automaton).

  Section Agent.
    Variable m : agent.

    Definition dual_value (w : Q) (λ : list Q) : Q :=
      best_over_nodes g A m (priced_reward g m w (multiplier λ)) -
      priced_thresholds g m (multiplier λ).

    Definition member_value (k : member) (j : nat) : Q :=
      value_over_nodes g A m (choice_of k) (reward_of g m j).

    Definition mixed_value (witness : list (Q * member)) (j : nat) : Q :=
      total witness (fun k => fst k * member_value (snd k) j).

    Definition values_meet (δ : Q) (v : nat -> Q) : bool :=
      forallb (fun j => Qle_bool (- δ) (sign g m j * (v j - threshold g m j))) (constraints g m).

    Definition multipliers_ok (λ : list Q) : bool :=
      (length λ =? constraint_count g m) && forallb (Qle_bool 0) λ.

    Definition actions_exist (k : member) : bool :=
      forallb (fun entry => forallb (fun b => b <? length (actions g m)) (snd entry)) k.

    (** Rules of the format that soundness does not need. *)
    Definition well_formed (witness : list (Q * member)) : bool :=
      let reachable := nodes g A m in
      let entry_ok listed entry :=
        (if in_dec node_eq_dec (fst entry) reachable then true else false) &&
        (count_occ node_eq_dec listed (fst entry) =? 1) &&
        (length (snd entry) =? length (actions g m)) in
      (length witness <=? S (constraint_count g m)) &&
      forallb (fun k => forallb (entry_ok (map fst (snd k))) (snd k)) witness.

    Definition evidence_ok (e : evidence) : bool :=
      match e with
      | Ray μ => multipliers_ok μ && Qlt_bool (dual_value 0 μ) 0
      | Bounds λ witness =>
          multipliers_ok λ && well_formed witness && is_distribution witness fst &&
          forallb (fun k => actions_exist (snd k)) witness && values_meet 0 (mixed_value witness)
      end.

    Definition accepts (e : evidence) : bool :=
      (m <? length (action_counts g)) && defined_on g A (nodes g A m) && evidence_ok e.

    Definition weigh (e : evidence) : findings := {|
      subject := m;
      values := map (member_value []) (seq 0 (S (constraint_count g m)));
      best_range := match e with
                    | Ray _ => None
                    | Bounds λ witness => Some (mixed_value witness 0, dual_value 1 λ)
                    end
    |}.
  End Agent.

  Variables ε δ : Q.

  Definition value_in (f : findings) (j : nat) : Q := nth j (values f) 0.

  Definition range_shows (test : Q -> Q -> bool) (f : findings) : bool :=
    match best_range f with Some (low, high) => test low high | None => false end.

  Definition shown_admissible f :=
    range_shows (fun _ _ => values_meet (subject f) δ (value_in f)) f.
  Definition shown_to_gain f := range_shows (fun low _ => Qlt_bool (value_in f 0 + ε) low) f.
  Definition shown_content f := range_shows (fun _ high => Qle_bool high (value_in f 0 + ε)) f.

  Definition judge (found : list findings) : option verdict :=
    if existsb (fun f => negb (shown_admissible f)) found then Some Infeasible
    else if existsb shown_to_gain found then Some ProfitableDeviation
    else if forallb shown_content found then Some Equilibrium
    else None.

  (** None rejects the certificate. *)
  Definition rule (given : list (agent * evidence)) : option (verdict * list findings) :=
    if forallb (fun x => accepts (fst x) (snd x)) given then
      let found := map (fun x => weigh (fst x) (snd x)) given in
      option_map (fun v => (v, found)) (judge found)
    else None.
End Rule.
