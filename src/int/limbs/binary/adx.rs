//! A row of a product with the instructions `mulx`, `adcx` and `adox`, which keep two chains of carries apart.
//!
//! The compiler never emits the last two, and its own loop takes half as long again.
#![allow(unsafe_code, reason = "assembly cannot be written without it")]

use std::arch::asm;

/// Only [`Self::detect`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Adx(());

/// Defines [`Adx::row`] for twice as many limbs as there are offsets.
macro_rules! block {
    ($name:ident, $len:literal, $($offset:literal)*) => {
        #[inline(always)]
        fn $name<const SUBTRACT: bool>(self, row: &mut [u64; $len], a: &[u64; $len], factor: u64, mut carry: u64) -> u64 {
            macro_rules! run {
                ($start:literal, $invert:literal, $end:literal) => {
                    // SAFETY: `self` proves the instructions. They read `a` and write `row`, within their lengths.
                    unsafe {
                        asm!(
                            "xor {zero:e}, {zero:e}",
                            $start,
                            $(
                                concat!("mulx {high}, {low}, [{a} + ", $offset, "]"),
                                "adox {low}, {carry}",
                                $invert,
                                concat!("adcx {low}, [{row} + ", $offset, "]"),
                                concat!("mov [{row} + ", $offset, "], {low}"),
                                concat!("mulx {carry}, {low}, [{a} + 8 + ", $offset, "]"),
                                "adox {low}, {high}",
                                $invert,
                                concat!("adcx {low}, [{row} + 8 + ", $offset, "]"),
                                concat!("mov [{row} + 8 + ", $offset, "], {low}"),
                            )*
                            "adox {carry}, {zero}",
                            $end,
                            row = in(reg) row.as_mut_ptr(),
                            a = in(reg) a.as_ptr(),
                            in("rdx") factor,
                            carry = inout(reg) carry,
                            high = out(reg) _,
                            low = out(reg) _,
                            zero = out(reg) _,
                            options(nostack),
                        )
                    }
                };
            }
            // Taking x away is adding its complement and 1.
            match SUBTRACT {
                true => run!("stc", "not {low}", "sbb {carry}, -1"),
                false => run!("", "", "adc {carry}, {zero}"),
            }
            carry
        }
    };
}

impl Adx {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("adx") && is_x86_feature_detected!("bmi2")).then_some(Self(()))
    }

    block!(eight, 8, 0 16 32 48);
    block!(four, 4, 0 16);
    block!(two, 2, 0);

    /// As [`plain_row`](super::rows::plain_row), with no carry to start from.
    #[inline(always)]
    pub fn row<const SUBTRACT: bool>(self, row: &mut [u64], a: &[u64], factor: u64) -> u64 {
        let (((row_blocks, mut row), (blocks, mut a)), mut carry) =
            ((row[..a.len()].as_chunks_mut(), a.as_chunks()), 0);
        for (row, a) in row_blocks.iter_mut().zip(blocks) {
            carry = self.eight::<SUBTRACT>(row, a, factor, carry);
        }
        if a.len() >= 4
            && let (Some(targets), Some(sources)) =
                (std::mem::take(&mut row).split_first_chunk_mut(), a.split_first_chunk())
        {
            (carry, row, a) =
                (self.four::<SUBTRACT>(targets.0, sources.0, factor, carry), targets.1, sources.1);
        }
        if a.len() >= 2
            && let (Some(targets), Some(sources)) =
                (std::mem::take(&mut row).split_first_chunk_mut(), a.split_first_chunk())
        {
            (carry, row, a) =
                (self.two::<SUBTRACT>(targets.0, sources.0, factor, carry), targets.1, sources.1);
        }
        match (row.first_mut(), a.first()) {
            (Some(limb), Some(&last)) => super::rows::step::<SUBTRACT>(limb, last, factor, carry),
            _ => carry,
        }
    }
}
