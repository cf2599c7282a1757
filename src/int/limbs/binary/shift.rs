//! Shifts by any number of bits.

/// `a`·2^`bits`.
pub(in crate::int) fn shift_left(a: &[u64], bits: u64) -> Vec<u64> {
    let (whole, shift) = (usize::try_from(bits / 64).unwrap_or(usize::MAX), bits % 64);
    let Some((&first, &last)) = a.first().zip(a.last()) else { return Vec::new() };
    let mut limbs = Vec::with_capacity(whole.saturating_add(a.len() + 1));
    limbs.resize(whole, 0);
    limbs.push(first << shift);
    limbs.extend(a.iter().zip(&a[1..]).map(|(low, high)| high << shift | low >> 1 >> (63 - shift)));
    limbs.push(last >> 1 >> (63 - shift));
    limbs
}

/// ⌊`a`/2^`bits`⌋.
pub(in crate::int) fn shift_right(a: &[u64], bits: u64) -> Vec<u64> {
    let (a, shift) = (&a[(bits / 64).min(a.len() as u64) as usize..], bits % 64);
    let Some(&last) = a.last() else { return Vec::new() };
    let mut limbs = Vec::with_capacity(a.len());
    limbs.extend(a.iter().zip(&a[1..]).map(|(low, high)| low >> shift | high << 1 << (63 - shift)));
    limbs.push(last >> shift);
    limbs
}
