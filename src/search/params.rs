//! The searches' tuned numbers, each with the range in which it may be tuned.
//!
//! The Cargo feature `tune` makes each one a spin option of the same name. Depths are in sixteenths of a ply, and
//! policy logits in hundredths.

#[cfg(feature = "tune")]
use std::sync::atomic::AtomicI32;

/// Declares each parameter as a function: a constant one, or under `tune` one that reads [`tune`].
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            pub fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return tune::get(Index::$name as usize);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*

        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tune")]
        pub const ALL: &[tune::Param] =
            &[$(tune::Param { name: stringify!($name), default: $default, min: $min, max: $max }),*];

        #[cfg(feature = "tune")]
        static VALUES: [AtomicI32; ALL.len()] = [$(AtomicI32::new($default)),*];
    };
}

params! {
    /// The first aspiration window, to each side: these centipawns, plus these sixteenths of the root's uncertainty.
    aspiration_window = 9 in 2..=50;
    aspiration_per_uncertainty = 2 in 0..=10;

    /// The depth that a move costs, by the safe moves that it is one of: 1, 2, 3 or 4, 5 to 9, and more.
    single_reply_cost = 17 in 1..=22;
    two_reply_cost = 11 in 6..=28;
    few_reply_cost = 23 in 12..=34;
    many_reply_cost = 30 in 14..=38;
    free_move_cost = 42 in 18..=62;
    /// How much less a move costs if it wins a board.
    board_win_extension = 12 in 0..=18;

    /// A node is searched this much deeper for each 64 centipawns of its uncertainty, up to a limit.
    uncertainty_extension = 6 in 0..=10;
    max_uncertainty = 166 in 60..=300;
    /// The least that a move costs after all extensions.
    min_move_cost = 3 in 1..=12;
    /// Internal iterative reduction: added to the reduction of a cut node that the table has not searched.
    no_tt_move_reduction = 6 in 0..=24;

    /// Added to a static eval's uncertainty, in centipawns, before a margin is divided by it.
    min_uncertainty = 18 in 1..=50;

    /// A later move's LMR weight is base + per move · the moves before it + per gap · its policy gap / 16.
    lmr_base = 5 in 1..=80;
    lmr_per_move = 33 in 0..=70;
    lmr_per_policy_gap = 16 in 0..=40;
    /// The same at the root, which has no policy.
    root_lmr_base = 54 in 1..=150;
    root_lmr_per_move = 17 in 0..=50;

    /// The reduction for an LMR weight of 100: a fixed part, and a part for each sixteen plies of depth.
    lmr_scale = 4 in 0..=14;
    lmr_scale_per_depth = 3 in 0..=60;
    /// The same for a margin of one uncertainty.
    margin_scale = 63 in 20..=120;
    margin_scale_per_depth = 55 in 0..=130;
    /// A margin grows by these 1,024ths for each ply that is left beyond a middle game's.
    margin_per_phase = 6 in 0..=22;
    /// A margin of one uncertainty, up to two, adds these quarters for each move that the node has beyond five.
    margin_per_move = 25 in 0..=60;
    /// A stored upper bound serves this much deeper for each uncertainty that it lies below beta.
    upper_bound_reach = 30 in 0..=90;
    /// A negative margin is multiplied by this / 16, and lessens the reduction.
    negative_margin_weight = 5 in 0..=28;
    /// A smaller reduction does not repay the second search that it risks.
    min_reduction = 29 in 4..=52;
    /// The sixteenths of a fail-soft value's distance from a null window that are taken back.
    fail_soft_damping = 5 in 0..=15;

    /// A move is pruned when its LMR weight passes base + per ply · depth + per margin · min(margin, 0).
    lmp_base = 217 in 20..=400;
    lmp_per_ply = 49 in 10..=220;
    lmp_per_margin = 120 in 0..=250;

    /// What a perfect history adds to a move's policy logit.
    history_weight = 235 in 0..=450;
    /// A move's score gains clamp(−child's eval − node's eval, ±limit) · weight / 16.
    child_value_weight = 20 in 0..=50;
    child_value_limit = 270 in 50..=600;

    /// A move's share of the clock, in thousandths, is least + most / (1 + e^((plies left − middle) / width)).
    time_least = 6 in 0..=40;
    time_most = 380 in 100..=600;
    time_middle = 51 in 35..=65;
    time_width = 6 in 2..=14;
    /// The percentage of the increment that is added to that.
    time_per_increment = 95 in 0..=100;
    /// No iteration starts after this percentage of the soft limit, as it would take about as long again.
    time_scale = 74 in 40..=130;
    /// What each measure of the time scale adds to its logarithm, in hundredths.
    time_per_uncertainty = 60 in 0..=200;
    time_per_node_share = 120 in 0..=250;
    time_per_best_move_change = 35 in 0..=100;
    time_per_score_drop = 30 in 0..=100;

    /// MCTS's exploration factor and the weight of its lower confidence bound, in thousandths of a sure win.
    mcts_exploration = 84 in 20..=200;
    mcts_lcb_weight = 100 in 0..=350;
    /// Added to a move's uncertainty before that scales its prior, so that no move goes unexplored.
    mcts_min_uncertainty = 22 in 1..=80;
    /// The sixteenths of that uncertainty that a move loses as its value nears a sure result.
    mcts_uncertainty_decay = 11 in 0..=16;
    /// Exploration is divided by 1 + this · the mover's lead over the root's value, where a sure win is 1.
    mcts_focus = 12 in 0..=40;
    /// The tenths of a visit that every move is counted to have from the start.
    mcts_first_visits = 18 in 2..=50;
    /// A prior halves for each this much of policy gap.
    mcts_prior_halving = 330 in 80..=700;
    /// The best of several noisy values is too high, so a position's own eval counts as these tenths of a visit.
    mcts_own_weight = 25 in 1..=70;
    /// And the mean of its moves' values counts as this percentage of the best.
    mcts_mean_weight = 31 in 0..=80;
}

/// The values in force. A process has one set, so its engines must not search with different ones at once.
#[cfg(feature = "tune")]
pub mod tune {
    use std::sync::atomic::Ordering::Relaxed;

    use super::{ALL, VALUES};

    pub struct Param {
        pub name: &'static str,
        pub default: i32,
        pub min: u64,
        pub max: u64,
    }

    pub type Values = [i32; ALL.len()];

    pub fn defaults() -> Values {
        std::array::from_fn(|index| ALL[index].default)
    }

    pub fn install(values: &Values) {
        VALUES.iter().zip(values).for_each(|(slot, &value)| slot.store(value, Relaxed));
    }

    #[inline]
    pub fn get(index: usize) -> i32 {
        VALUES[index].load(Relaxed)
    }
}
