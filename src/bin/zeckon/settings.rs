//! Reads the values of the flags that set limits and threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use zeckon::Int;
use zeckon::limits::MaxDigits;

use crate::failure::{Failure, Result};
use crate::input::{Arg, Input, Reader};
use crate::options::Options;

const MOST_THREADS: usize = 1024;

/// Each is `None` if its flag was not given.
pub struct Settings {
    pub max_digits: Option<MaxDigits>,
    pub max_memory: Option<u64>,
    pub threads: Option<NonZeroUsize>,
    pub timeout: Option<Duration>,
}

impl Settings {
    pub fn read(options: &Options, reader: &Reader) -> Result<Self> {
        let max_memory = options.max_memory.as_deref().map(|size| bytes(size, reader)).transpose();
        Ok(Self {
            max_digits: flag("--max-digits", options.max_digits.as_ref(), reader, max_digits)?,
            max_memory: max_memory.map_err(|failure| failure.at("--max-memory"))?,
            threads: flag("--threads", options.threads.as_ref(), reader, threads)?,
            timeout: flag("--timeout", options.timeout.as_ref(), reader, duration)?,
        })
    }
}

fn flag<T>(
    name: &str,
    arg: Option<&Arg>,
    reader: &Reader,
    read: fn(Input) -> Result<T>,
) -> Result<Option<T>> {
    arg.map(|arg| reader.fetch(arg).and_then(read)).transpose().map_err(|failure| failure.at(name))
}

/// The nearest `u64`.
pub fn saturate(value: &Int) -> u64 {
    u64::try_from(value).unwrap_or(if value.is_negative() { 0 } else { u64::MAX })
}

/// Computes the numbers of an explanation. They are no part of the answer, so `--max-digits` does not apply to them.
pub fn with_default_max_digits<T>(work: impl FnOnce() -> zeckon::Result<T>) -> zeckon::Result<T> {
    zeckon::Context::current().with_max_digits(MaxDigits::default()).run(work)
}

fn max_digits(digits: Input) -> Result<MaxDigits> {
    Ok(MaxDigits::new(saturate(&digits.int()?))?)
}

fn threads(count: Input) -> Result<NonZeroUsize> {
    let count = usize::try_from(saturate(&count.int()?)).ok().filter(|&count| count <= MOST_THREADS);
    let count = count.ok_or_else(|| Failure::limit(format_args!("it may be at most {MOST_THREADS}")))?;
    NonZeroUsize::new(count).ok_or_else(|| Failure::usage("it must be at least 1"))
}

pub fn duration(seconds: Input) -> Result<Duration> {
    let micros = seconds.real()?.floor_times(&1_000_000.into())?;
    if micros.is_negative() {
        return Err(Failure::usage("a time cannot be negative"));
    }
    Ok(u64::try_from(&micros).map_or(Duration::MAX, Duration::from_micros))
}

/// A number of bytes, such as `2^30`, `500M` or `1.5GiB`. The units are powers of 1024.
fn bytes(size: &str, reader: &Reader) -> Result<u64> {
    let lower = size.to_ascii_lowercase();
    let bare = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let unit = ['k', 'm', 'g', 't'].into_iter().zip(1..).find(|&(letter, _)| bare.ends_with(letter));
    let (number, power) = unit.map_or((size, 0), |(_, power)| (&size[..bare.len() - 1], power));
    let number = reader.input(number).real().map_err(|failure| failure.hint("write a size as 500M or 4G"))?;
    match saturate(&number.floor_times(&1024u64.pow(power).into())?) {
        0 => Err(Failure::usage("the limit on memory must be positive")),
        bytes => Ok(bytes),
    }
}
