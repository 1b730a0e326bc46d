//! The strength of each step of the engine's `Skill`.

/// The Elo of `Skill` 1 to 19 over `Skill` 1, from `scripts/ladder.py`.
/// `Skill` 20 has no cap on nodes, and so no fixed strength.
pub const ELO: [f64; 19] = [
    0.0, 109.0, 214.0, 344.0, 456.0, 566.0, 680.0, 805.0, 905.0, 993.0, 1140.0, 1270.0, 1394.0,
    1513.0, 1637.0, 1754.0, 1887.0, 2017.0, 2140.0,
];

/// The `Skill` that an Elo stands for: linear between the steps, and beyond the ends.
pub fn skill_at(elo: f64) -> f64 {
    let below = ELO.partition_point(|&step| step <= elo).clamp(1, ELO.len() - 1) - 1;
    (below + 1) as f64 + (elo - ELO[below]) / (ELO[below + 1] - ELO[below])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_rise_and_each_is_its_own_skill() {
        assert!(ELO.is_sorted_by(|lower, higher| lower < higher));
        for (elo, skill) in ELO.into_iter().zip(1..) {
            assert!((skill_at(elo) - f64::from(skill)).abs() < 1e-9);
        }
        assert!((skill_at(f64::midpoint(ELO[3], ELO[4])) - 4.5).abs() < 1e-9);
        assert!(skill_at(ELO[0] - 50.0) < 1.0 && skill_at(ELO[18] + 50.0) > 19.0);
    }
}
