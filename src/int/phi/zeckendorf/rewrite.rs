//! The rules that turn a sum of Zeckendorf digits into a Zeckendorf form, in linear time.
//!
//! Those that remove a digit 2 are from Ahlbach, Usatine, Frougny and Pippenger, "Efficient algorithms for Zeckendorf
//! arithmetic" (2013).
//!
//! One pass from the top removes each digit 2, by 2·F(k) = F(k + 1) + F(k − 2). Then `011` becomes `100` wherever it stands. Each such
//! step removes a 1, which bounds the work.

use crate::int::parallel::checkpoint;

/// The words between two checks for cancellation.
const STRIDE: usize = 1 << 16;

/// Rewrites the digits `ones` + 2·`twos` as zeros and ones, from the top down.
///
/// At first each 2 stands between zeros. The rules keep the highest digit above 1 in one of the contexts 0120,
/// 021, 020 and 030, and put new ones only below it.
pub(crate) fn without_twos(mut ones: Vec<u64>, mut twos: Vec<u64>) -> Vec<u64> {
    let get = |plane: &[u64], place: u64| plane[(place / 64) as usize] >> (place % 64) & 1;
    let flip = |plane: &mut [u64], place: u64, bit: u64| plane[(place / 64) as usize] ^= bit << (place % 64);
    for index in (1..twos.len()).rev() {
        if index % STRIDE == 0 {
            checkpoint();
        }
        while let Some(bit) = twos[index].checked_ilog2() {
            let place = 64 * index as u64 + u64::from(bit);
            flip(&mut twos, place, 1);
            flip(&mut ones, place + 1, 1);
            if get(&ones, place + 1) == 0 {
                // 012 → 101
                flip(&mut ones, place + 2, 1);
                flip(&mut ones, place, 1);
            } else if get(&ones, place - 1) == 1 {
                // 021 → 110
                flip(&mut ones, place, 1);
                flip(&mut ones, place - 1, 1);
            } else {
                // 0d0x → 1(d − 2)0(x + 1), since 2·F(k) = F(k + 1) + F(k − 2).
                flip(&mut twos, place - 2, get(&ones, place - 2));
                flip(&mut ones, place - 2, 1);
            }
        }
    }
    ones
}

/// Applies 011 → 100 until it applies nowhere, a word at a time.
///
/// No 011 ends above the current word. Every round of the inner loop, and so every step back up, removes a 1:
/// that keeps the time linear.
pub(crate) fn without_adjacent_ones(mut words: Vec<u64>) -> Vec<u64> {
    let mut next = words.len().checked_sub(1);
    // The value is below F(64·len + 3), so it reaches the first of these and never the second.
    words.extend([0, 0]);
    let mut steps = 0usize;
    while let Some(index) = next {
        steps = (steps + 1) % STRIDE;
        if steps == 0 {
            checkpoint();
        }
        let above = words[index + 1];
        let mut window = u128::from(above) << 64 | u128::from(words[index]);
        while let ends @ 1.. = (window & window >> 1 & !(window >> 2)) as u64 {
            window ^= u128::from(ends) * 0b111;
        }
        (words[index + 1], words[index]) = ((window >> 64) as u64, window as u64);
        next = if words[index + 1] == above { index.checked_sub(1) } else { Some(index + 1) };
    }
    words
}
