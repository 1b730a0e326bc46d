//! The strength of each step of the engine's `Skill`.

/// The Elo of `Skill` 1 to 19 over `Skill` 1, from `scripts/ladder.py`.
/// `Skill` 20 has no cap on nodes, and so no fixed strength.
pub const ELO: [f64; 19] = [
    0.0, 120.0, 218.0, 340.0, 451.0, 560.0, 642.0, 754.0, 855.0, 956.0, 1071.0, 1179.0, 1285.0,
    1414.0, 1533.0, 1660.0, 1786.0, 1904.0, 2027.0,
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
