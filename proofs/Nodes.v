(** Policies as automata, and backward induction over their nodes. A position is a state with what
    the policy remembers, and a node is a step with a position. *)
From Certeq Require Export Backward.

Inductive memory := Mode (k : nat) | Path (τ : history).
Definition position : Type := state * memory.

Record automaton := {
  first_memory : state -> memory;
  next_memory : nat -> position -> joint -> state -> memory;
  play : nat -> position -> joint -> Q (* undefined where it is not a distribution *)
}.

Definition root (A : automaton) (s : state) : position := (s, first_memory A s).
Definition child (A : automaton) h p a (s : state) : position := (s, next_memory A h p a s).

Fixpoint position_of (A : automaton) (τ : history) : position :=
  match τ with Start s => root A s | Then τ a s => child A (step τ) (position_of A τ) a s end.

Definition row_at (A : automaton) : policy := fun τ => play A (step τ) (position_of A τ).

(** π plays as A does wherever A is defined, and is any policy elsewhere. *)
Definition follows (g : game) (A : automaton) (π : policy) : Prop :=
  is_policy g π /\ forall τ, distribution (joints g) (row_at A τ) ->
    forall a, In a (joints g) -> π τ a == row_at A τ a.

Definition history_eq_dec (x y : history) : {x = y} + {x <> y}.
Proof. decide equality; auto using Nat.eq_dec, list_eq_dec. Defined.

Definition position_eq_dec (x y : position) : {x = y} + {x <> y}.
Proof. decide equality; [decide equality|]; auto using Nat.eq_dec, history_eq_dec. Defined.

Fixpoint lookup (table : list (position * Q)) (p : position) : Q :=
  match table with
  | [] => 0
  | (key, v) :: rest => if position_eq_dec key p then v else lookup rest p
  end.

Section Pass.
  Variables (g : game) (A : automaton) (m : agent).

  (** The agent can bring a about, while the others obey. *)
  Definition playable (row : joint -> Q) (a : joint) : bool :=
    existsb (fun told => negb (Qeq_bool (row (with_action m told a)) 0)) (actions g m).

  Definition children (h : nat) (p : position) : list position :=
    flat_map (fun a => map (fun x => child A h p a (fst x)) (transition g h (fst p) a))
             (filter (playable (play A h p)) (joints g)).

  (** A layer holds the positions that the agent can reach at one step. *)
  Definition first_layer : list position := map (fun x => root A (fst x)) (initial g).

  Definition next_layer (h : nat) (layer : list position) : list position :=
    nodup position_eq_dec (flat_map (children h) layer).

  Fixpoint nodes_from (n h : nat) (layer : list position) : list (nat * position) :=
    match n with
    | O => []
    | S n => map (pair h) layer ++ nodes_from n (S h) (next_layer h layer)
    end.

  Definition nodes : list (nat * position) := nodes_from (horizon g) 0 first_layer.

  Definition defined_on : list (nat * position) -> bool :=
    forallb (fun node => is_distribution (joints g) (play A (fst node) (snd node))).

  (** [pick h p told earns] says what a recommendation is worth, given what each action earns: the
      maximum for the dual function, and one action's figure for a member of a witness. *)
  Variables (pick : nat -> position -> action -> (action -> Q) -> Q) (r : reward).

  Definition node_worth (later : position -> Q) h (p : position) (a : joint) : Q :=
    r h (fst p) a +
    total (transition g h (fst p) a) (fun x => snd x * later (child A h p a (fst x))).

  Definition node_value (later : position -> Q) (h : nat) (p : position) : Q :=
    let row := play A h p in
    let worths := map (fun a => (a, node_worth later h p a)) (filter (playable row) (joints g)) in
    total (actions g m) (fun told => pick h p told (fun b =>
      total (filter (fun x => b =? action_in m (fst x)) worths)
            (fun x => row (with_action m told (fst x)) * snd x))).

  Fixpoint pass_from (n h : nat) (layer : list position) : list (position * Q) :=
    match n with
    | O => []
    | S n => let later := pass_from n (S h) (next_layer h layer) in
             map (fun p => (p, node_value (lookup later) h p)) layer
    end.

  Definition pass : Q :=
    let first := pass_from (horizon g) 0 first_layer in
    total (initial g) (fun x => snd x * lookup first (root A (fst x))).
End Pass.

Definition best_over_nodes g A m : reward -> Q := pass g A m (fun _ _ _ => maximum (actions g m)).

Definition value_over_nodes g A m (choice : nat -> position -> action -> action) : reward -> Q :=
  pass g A m (fun h p told earns => earns (choice h p told)).

(** The modification that such a choice stands for. *)
Definition by_node A (choice : nat -> position -> action -> action) (τ : history)
    : action -> action :=
  choice (step τ) (position_of A τ).
