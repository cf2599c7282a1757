//! Guesses at integer relations, by the lattice reduction of Lenstra, Lenstra and Lovász.

use crate::{Int, Result, context};

/// Small integer vectors c with Σ c·x ≈ 0, where the `values` are the numbers x times 10^`places`, each within 2.
///
/// Unrelated numbers have such vectors with about places/n digits. Only those that are much shorter are returned,
/// and for each of them |Σ c·x| ≤ 6·Σ |c|·10^−places.
pub(in crate::real) fn integer_relations(values: &[Int], places: i64) -> Result<Vec<Vec<Int>>> {
    let n = values.len();
    let row = |i: usize| (0..n).map(|j| i64::from(i == j).into()).chain([values[i].clone()]).collect();
    let digits = places as f64 / n as f64 - 3.0;
    let relations = Lattice::reduce((0..n).map(row).collect())?.into_iter().filter_map(|mut row| {
        let residual = row.pop()?.abs();
        let size: Int = row.iter().map(Int::abs).sum();
        (size.log10() < digits && residual <= size * 4).then_some(row)
    });
    Ok(relations.collect())
}

/// Independent rows with their Gram–Schmidt data in integers, as de Weger has it: `gram[i]` is the Gram determinant
/// of the first i rows, and `lambda[i][j]` is `gram[j + 1]` times the coefficient of row i along direction j.
struct Lattice {
    rows: Vec<Vec<Int>>,
    gram: Vec<Int>,
    lambda: Vec<Vec<Int>>,
}

impl Lattice {
    fn reduce(rows: Vec<Vec<Int>>) -> Result<Vec<Vec<Int>>> {
        let mut lattice = Self { rows, gram: vec![1.into()], lambda: Vec::new() };
        let mut k = 0;
        while k < lattice.rows.len() {
            if k == lattice.lambda.len() {
                context::check()?;
                lattice.orthogonalize(k);
            }
            if k > 0 {
                lattice.shorten(k, k - 1);
                let Self { gram, lambda, .. } = &lattice;
                let swapped = &gram[k + 1] * &gram[k - 1] + lambda[k][k - 1].square();
                if &swapped * 4 < gram[k].square() * 3 {
                    lattice.swap(k, &swapped);
                    k -= 1;
                    continue;
                }
                (0..k - 1).rev().for_each(|j| lattice.shorten(k, j));
            }
            k += 1;
        }
        Ok(lattice.rows)
    }

    /// Adds the data of row `k`.
    fn orthogonalize(&mut self, k: usize) {
        self.lambda.push(Vec::new());
        for j in 0..=k {
            let dot: Int = self.rows[k].iter().zip(&self.rows[j]).map(|(a, b)| a * b).sum();
            let value = (0..j).fold(dot, |value, i| {
                (&self.gram[i + 1] * value - &self.lambda[k][i] * &self.lambda[j][i]).floor_div(&self.gram[i])
            });
            if j < k { self.lambda[k].push(value) } else { self.gram.push(value) }
        }
    }

    /// Subtracts from row `k` the nearest multiple of the earlier row `j`.
    fn shorten(&mut self, k: usize, j: usize) {
        let multiple = (&self.lambda[k][j] * 2 + &self.gram[j + 1]).floor_div(&(&self.gram[j + 1] * 2));
        if multiple.is_zero() {
            return;
        }
        self.lambda[k][j] -= &multiple * &self.gram[j + 1];
        for table in [&mut self.rows, &mut self.lambda] {
            let (earlier, later) = table.split_at_mut(k);
            later[0].iter_mut().zip(&earlier[j]).for_each(|(entry, other)| *entry -= &multiple * other);
        }
    }

    /// Exchanges rows k − 1 and `k`. The new `gram[k]` times the old one is `swapped`.
    fn swap(&mut self, k: usize, swapped: &Int) {
        self.rows.swap(k - 1, k);
        let between = self.lambda[k].pop().unwrap_or_default();
        self.lambda.swap(k - 1, k);
        let gram = swapped.floor_div(&self.gram[k]);
        for row in &mut self.lambda[k + 1..] {
            let old = std::mem::take(&mut row[k]);
            row[k] = (&self.gram[k + 1] * &row[k - 1] - &between * &old).floor_div(&self.gram[k]);
            row[k - 1] = (&gram * old + &between * &row[k]).floor_div(&self.gram[k + 1]);
        }
        self.lambda[k].push(between);
        self.gram[k] = gram;
    }
}
