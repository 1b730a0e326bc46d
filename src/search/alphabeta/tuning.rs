//! The search's tuned numbers. Depths are in sixteenths of a ply, and ratings in hundredths of a logit.

/// The first aspiration window, to each side: this many centipawns, and this many sixteenths of the root's doubt.
pub const WINDOW: i32 = 12;
pub const WINDOW_PER_DOUBT: i32 = 2;

/// What a move costs in depth when it is the only one, and when it is one of many in a free choice of boards.
pub const LONE_STEP: i32 = 6;
pub const FREE_STEP: i32 = 26;
/// How much less a move costs if it wins a board.
pub const TAKING_EXTENSION: i32 = 5;

/// Added to an estimate's doubt, in centipawns, before a lead is measured in it.
pub const LEAST_DOUBT: i32 = 10;

/// A later move's lateness is this, and this for each move before it, and this many sixteenths of how far its
/// rating is below the best.
pub const LATE_BASE: i32 = 30;
pub const LATE_PER_MOVE: i32 = 17;
pub const LATE_PER_GAP: i32 = 12;
/// The same at the root, which has no ratings.
pub const ROOT_LATE_BASE: i32 = 50;
pub const ROOT_LATE_PER_MOVE: i32 = 20;

/// The reduction for a lateness of one logit: a fixed part, and a part for each sixteen plies of depth.
pub const LATE_REDUCTION: i32 = 7;
pub const LATE_REDUCTION_DEEP: i32 = 17;
/// The same for a lead of one doubt.
pub const LEAD_REDUCTION: i32 = 42;
pub const LEAD_REDUCTION_DEEP: i32 = 48;
/// A deficit takes back this many sixteenths of what a lead would reduce.
pub const DEFICIT_WEIGHT: i32 = 12;
/// A smaller reduction does not repay the second search that it risks.
pub const LEAST_REDUCTION: i32 = 12;

/// A move is skipped when its lateness, and this for each doubt of deficit, pass a margin that grows with depth.
pub const SKIP_PER_DEFICIT: i32 = 100;
pub const SKIP_MARGIN: i32 = 170;
pub const SKIP_MARGIN_PER_PLY: i32 = 100;

/// The rating of a move with a perfect history.
pub const HISTORY_WEIGHT: i32 = 100;

/// No iteration starts after this percentage of an ordinary move's time, as it would take about half as long again.
pub const PATIENCE: i32 = 85;
/// What each measure of [`Pace`](super::pace::Pace) adds to the logarithm of that, in hundredths.
pub const TIME_FOR_DOUBT: i32 = 90;
pub const TIME_FOR_RIVALS: i32 = 120;
pub const TIME_FOR_SWITCHES: i32 = 35;
pub const TIME_FOR_FALL: i32 = 30;
