//! The module `zeckon._native`, which the Python package in `python/zeckon/` calls.
//!
//! The package has the public names, with their defaults, docstrings and types. A function here takes positional
//! arguments, runs the library through `call`, and returns plain tuples and lists. `_native.pyi` gives its types.

mod call;
mod games;
mod graphs;
mod job;
mod numbers;
mod object;
mod oeis;
mod precision;
mod programs;
mod proofs;
mod real;
mod rules;
mod tables;
mod values;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::call::{after_fork, clear_caches};
    #[pymodule_export]
    use super::games::{
        game, nim_grundy, nim_moves, nim_smallest_move, nim_terms, wythoff_array, wythoff_grundy,
        wythoff_locate, wythoff_pair, wythoff_partner, wythoff_plot, wythoff_solve,
    };
    #[pymodule_export]
    use super::graphs::{GraphHandle, graph_new, graph_read};
    #[pymodule_export]
    use super::job::FunctionsHandle;
    #[pymodule_export]
    use super::numbers::{
        decode, encode, fibonacci_index, fibonacci_leading, fibonacci_term, indices, ostrowski_decode,
        ostrowski_encode, terms, zeckendorf_normalize, zeckendorf_representations,
    };
    #[pymodule_export]
    use super::oeis::{audit, catalogue, entry_files, guess, identify};
    #[pymodule_export]
    use super::precision::{
        precision_at, precision_binet, precision_count, precision_first, precision_list, precision_needed,
        precision_safe_to, precision_shift,
    };
    #[pymodule_export]
    use super::programs::{execute, load_functions};
    #[pymodule_export]
    use super::proofs::{AutomatonHandle, automaton, prove, recurrence};
    #[pymodule_export]
    use super::real::{
        RealHandle, beatty_complement, beatty_locate, beatty_sum, beatty_term, continued_fraction,
        convergents, real_compare, real_digits, real_enclosure, real_float, real_floor, real_function,
        real_operator, real_simplest, real_surd_parts, real_text,
    };
    #[pymodule_export]
    use super::rules::{rules_grundy, rules_losing, rules_plot, rules_prove, rules_solve};
    #[pymodule_export]
    use super::tables::{SequenceHandle, sequence};
}
