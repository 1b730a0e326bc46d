//! The feature rows of the big grid, computed when needed and then cached. There are too many grids to keep them all.

// Vector code takes on its caller's instruction set only when it is inlined.
#![expect(clippy::inline_always)]

use fearless_simd::Level;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use super::features::GridView;
use super::model::Model;
use super::row::FeatureRow;

/// As many as fit one huge page.
const ROWS: usize = 4032;

/// A direct-mapped cache. Zeroed memory is an empty one.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct GridCache {
    rows: [FeatureRow; ROWS],
    keys: [u64; ROWS],
}

impl GridCache {
    pub fn clear(&mut self) {
        self.keys.fill(0);
    }

    #[inline(always)]
    pub fn row(&mut self, level: Level, network: &Model, view: GridView) -> &FeatureRow {
        let hash = view.key().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let place = ((hash * ROWS as u64) >> 32) as usize;
        if self.keys[place] != view.key() {
            self.keys[place] = view.key();
            network.write_grid_row(level, view, &mut self.rows[place]);
        }
        &self.rows[place]
    }
}
