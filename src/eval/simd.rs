//! The choice of an instruction set, made at run time.

use fearless_simd::Level;

/// The best instruction set of this CPU, or none if `NINEFOLD_SIMD` is `scalar`.
pub fn chosen_level() -> Level {
    if std::env::var_os("NINEFOLD_SIMD").is_some_and(|choice| choice.eq_ignore_ascii_case("scalar"))
    {
        Level::fallback()
    } else {
        Level::new()
    }
}

/// Every instruction set that this CPU can run, the scalar one aside.
#[cfg(test)]
pub fn vector_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([best]).collect()
}
