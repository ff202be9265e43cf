//! The vector instructions that the solver's loops run on, chosen at run time.

/// A value exists only if this processor has its instructions.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    avx2: bool,
}

impl Vectors {
    /// What every processor of the architecture has: SSE2 on x86-64, NEON on Arm.
    pub const BASELINE: Self = Self { avx2: false };

    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt") {
            return Self { avx2: true };
        }
        Self::BASELINE
    }

    /// Runs a copy of `work` that is compiled for these instructions. Only what is inlined into it gains, which is
    /// why the solver's loops are marked to be.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: only `Vectors::widest` sets the flag, after detecting the three features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,popcnt")]
#[inline(never)]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Evaluates an expression through [`Vectors::run`].
macro_rules! vectorized {
    ($vectors:expr, $work:expr) => {
        $vectors.run(
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use vectorized;
