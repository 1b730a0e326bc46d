//! The search's tuned numbers. Depths are in sixteenths of a ply, and logits in hundredths of a logit.

/// The first aspiration window, to each side: this many centipawns, and this many sixteenths of the root's uncertainty.
pub const ASPIRATION_WINDOW: i32 = 12;
pub const ASPIRATION_PER_UNCERTAINTY: i32 = 2;

/// What a move costs in depth when it is the only one, and when it is one of many in a free choice of boards.
pub const SINGLE_REPLY_COST: i32 = 6;
pub const FREE_MOVE_COST: i32 = 26;
/// How much less a move costs if it wins a board.
pub const BOARD_WIN_EXTENSION: i32 = 5;

/// Added to a static eval's uncertainty, in centipawns, before a margin is measured in it.
pub const MIN_UNCERTAINTY: i32 = 10;

/// A later move's LMR weight is this, and this for each move before it, and this many sixteenths of how far its
/// logit is below the best.
pub const LMR_BASE: i32 = 30;
pub const LMR_PER_MOVE: i32 = 17;
pub const LMR_PER_POLICY_GAP: i32 = 12;
/// The same at the root, which has no logits.
pub const ROOT_LMR_BASE: i32 = 50;
pub const ROOT_LMR_PER_MOVE: i32 = 20;

/// The reduction for a LMR weight of one logit: a fixed part, and a part for each sixteen plies of depth.
pub const LMR_SCALE: i32 = 7;
pub const LMR_SCALE_PER_DEPTH: i32 = 17;
/// The same for a margin of one uncertainty.
pub const MARGIN_SCALE: i32 = 42;
pub const MARGIN_SCALE_PER_DEPTH: i32 = 48;
/// A negative margin takes back this many sixteenths of what a positive one would reduce.
pub const NEGATIVE_MARGIN_WEIGHT: i32 = 12;
/// A smaller reduction does not repay the second search that it risks.
pub const MIN_REDUCTION: i32 = 12;

/// A move is pruned when its LMR weight passes base + per ply · depth + per margin · min(margin, 0).
pub const LMP_PER_MARGIN: i32 = 100;
pub const LMP_BASE: i32 = 170;
pub const LMP_PER_PLY: i32 = 100;

/// The logit of a move with a perfect history.
pub const HISTORY_WEIGHT: i32 = 100;

/// No iteration starts after this percentage of the soft limit, as it would take about half as long again.
pub const TIME_SCALE: i32 = 85;
/// What each measure of [`TimeScale`](super::time_scale::TimeScale) adds to the logarithm of that, in hundredths.
pub const TIME_PER_UNCERTAINTY: i32 = 90;
pub const TIME_PER_NODE_SHARE: i32 = 120;
pub const TIME_PER_BEST_MOVE_CHANGE: i32 = 35;
pub const TIME_PER_SCORE_DROP: i32 = 30;
