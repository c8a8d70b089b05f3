//! Choosing vector instructions at run time.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU8, Ordering};

/// A family of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// What every processor of the target has: SSE2 on x86-64, Neon on AArch64.
    Baseline,
    /// AVX2 with fused multiply-add.
    Avx2,
    /// AVX-512 with its byte and word instructions.
    Avx512,
    /// The same with the neural-network instructions, which sum products in one step.
    Avx512Vnni,
}

/// The index of the current level in [`Level::ALL`], once it is known.
static CURRENT: AtomicU8 = AtomicU8::new(u8::MAX);

impl Level {
    /// Every level, narrowest first.
    pub const ALL: [Level; 4] = [Level::Baseline, Level::Avx2, Level::Avx512, Level::Avx512Vnni];

    /// The level that kernels use. The processor always supports it.
    #[inline]
    pub fn current() -> Level {
        let known = Level::ALL.get(usize::from(CURRENT.load(Ordering::Relaxed)));
        known.copied().unwrap_or_else(|| {
            let level = Level::supported();
            CURRENT.fetch_min(level as u8, Ordering::Relaxed);
            level
        })
    }

    /// Keeps all kernels of this process at or below this level, to compare one with another.
    pub fn set_as_ceiling(self) {
        CURRENT.store(self.min(Level::supported()) as u8, Ordering::Relaxed);
    }

    fn supported() -> Level {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") {
                let wide =
                    has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return match (wide, has!("avx512vnni")) {
                    (true, true) => Level::Avx512Vnni,
                    (true, false) => Level::Avx512,
                    (false, _) => Level::Avx2,
                };
            }
        }
        Level::Baseline
    }
}

/// Runs `body` compiled for the current level. It, and what it calls, must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized<R>(body: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    match Level::current() {
        // SAFETY: the processor supports the current level.
        Level::Avx512 | Level::Avx512Vnni => return unsafe { with_avx512(body) },
        // SAFETY: as above.
        Level::Avx2 => return unsafe { with_avx2(body) },
        Level::Baseline => {}
    }
    body()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
    body()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
    body()
}
