//! The module `zeckon._native`, which the Python package in `python/zeckon/` calls.
//!
//! The package has the public names, with their defaults, docstrings and types. A function here takes positional
//! arguments, runs the library through `call`, and returns plain tuples and lists. `_native.pyi` gives its types.

mod call;
mod games;
mod graphs;
mod numbers;
mod object;
mod precision;
mod programs;
mod proofs;
mod real;
mod tables;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::call::{after_fork, clear_caches};
    #[pymodule_export]
    use super::games::{
        game, nim_grundy, nim_moves, nim_smallest_move, nim_terms, wythoff_array, wythoff_grundy,
        wythoff_locate, wythoff_pair, wythoff_partner, wythoff_solve,
    };
    #[pymodule_export]
    use super::graphs::{GraphHandle, graph_new, graph_read};
    #[pymodule_export]
    use super::numbers::{
        decode, encode, fibonacci_index, fibonacci_term, indices, ostrowski_decode, ostrowski_encode, terms,
        zeckendorf_normalize, zeckendorf_representations,
    };
    #[pymodule_export]
    use super::precision::{
        precision_at, precision_binet, precision_count, precision_first, precision_list, precision_needed,
        precision_safe_to, precision_shift,
    };
    #[pymodule_export]
    use super::programs::execute;
    #[pymodule_export]
    use super::proofs::{AutomatonHandle, automaton, prove};
    #[pymodule_export]
    use super::real::{
        RealHandle, beatty_complement, beatty_locate, beatty_sum, beatty_term, continued_fraction,
        convergents, real_compare, real_digits, real_enclosure, real_float, real_floor, real_function,
        real_operator, real_simplest, real_surd_parts, real_text,
    };
    #[pymodule_export]
    use super::tables::{SequenceHandle, catalogue, guess, identify, sequence};
}
