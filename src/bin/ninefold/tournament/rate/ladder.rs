//! From a rating to a place on the ladder of `Skill` steps.

use ninefold::engine::SKILL_ELO as ELO;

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
