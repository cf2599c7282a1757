//! Converts numbers, answers and errors between Rust and Python.
//!
//! A long integer crosses as its bytes, in linear time. Its decimal digits never do, so Python's limit on them does
//! not apply.

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use super::real::RealHandle;
use crate::real::Real;
use crate::{Error, ErrorKind, Int, Rational, Setting};

pyo3::import_exception!(zeckon._errors, InputError);
pyo3::import_exception!(zeckon._errors, LimitError);
pyo3::import_exception!(zeckon._errors, UndecidedError);

/// An answer that is ready for Python. Making it may change the radix of a number, so that is part of the job.
pub(super) enum Object {
    None,
    Bool(bool),
    Word(i64),
    Float(f64),
    /// Two's complement, least significant byte first.
    Integer(Vec<u8>),
    /// What a function of the package returns: its module, its name and its arguments.
    Made(&'static str, &'static str, Vec<Object>),
    Handle(Box<MakeHandle>),
    Text(String),
    Bytes(Vec<u8>),
    Tuple(Vec<Object>),
    List(Vec<Object>),
}

type MakeHandle = dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send;

impl Object {
    /// An instance of a native class.
    pub(super) fn handle(value: impl for<'py> IntoPyObject<'py> + Send + 'static) -> Self {
        Self::Handle(Box::new(|py| value.into_py_any(py)))
    }

    pub(super) fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// Implements `From<$source>` for [`Object`].
macro_rules! conversions {
    ($($(<$($parameter:ident),*>)? for $source:ty: |$value:pat_param| $object:expr;)*) => {$(
        impl$(<$($parameter: Into<Object>),*>)? From<$source> for Object {
            fn from($value: $source) -> Self {
                $object
            }
        }
    )*};
}

conversions! {
    for bool: |value| Self::Bool(value);
    for i64: |value| Self::Word(value);
    for u32: |value| Self::Word(value.into());
    for u64: |value| Int::from(value).into();
    for usize: |value| Int::from(value).into();
    for &Int: |value| value.to_i64().map_or_else(|| Self::Integer(value.to_signed_bytes_le()), Self::Word);
    for Int: |value| (&value).into();
    for Rational: |value|
        Self::Made("zeckon._numbers", "fraction", vec![value.numerator().into(), value.denominator().into()]);
    for Real: |value| Self::Made("zeckon._real", "wrap", vec![Self::handle(RealHandle(value))]);
    for String: |value| Self::Text(value);
    for &str: |value| Self::Text(value.to_owned());
    <T> for Option<T>: |value| value.map_or(Self::None, Into::into);
    <T> for Vec<T>: |items| Self::list(items);
    <A, B> for (A, B): |(a, b)| Self::Tuple(vec![a.into(), b.into()]);
    <A, B, C> for (A, B, C): |(a, b, c)| Self::Tuple(vec![a.into(), b.into(), c.into()]);
    <A, B, C, D> for (A, B, C, D): |(a, b, c, d)| Self::Tuple(vec![a.into(), b.into(), c.into(), d.into()]);
    <A, B, C, D, E> for (A, B, C, D, E):
        |(a, b, c, d, e)| Self::Tuple(vec![a.into(), b.into(), c.into(), d.into(), e.into()]);
}

impl<'py> IntoPyObject<'py> for Object {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::None => Ok(py.None().into_bound(py)),
            Self::Bool(value) => value.into_bound_py_any(py),
            Self::Word(value) => value.into_bound_py_any(py),
            Self::Float(value) => value.into_bound_py_any(py),
            Self::Integer(bytes) => {
                let arguments = (PyBytes::new(py, &bytes), intern!(py, "little"));
                py.get_type::<PyInt>().call_method(intern!(py, "from_bytes"), arguments, Some(&signed(py)?))
            }
            Self::Made(module, name, arguments) => {
                py.import(module)?.call_method1(name, PyTuple::new(py, arguments)?)
            }
            Self::Handle(make) => Ok(make(py)?.into_bound(py)),
            Self::Text(text) => text.into_bound_py_any(py),
            Self::Bytes(bytes) => Ok(PyBytes::new(py, &bytes).into_any()),
            Self::Tuple(items) => Ok(PyTuple::new(py, items)?.into_any()),
            Self::List(items) => Ok(PyList::new(py, items)?.into_any()),
        }
    }
}

fn signed(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let keywords = PyDict::new(py);
    keywords.set_item(intern!(py, "signed"), true)?;
    Ok(keywords)
}

/// An argument that has `__index__`.
pub(super) struct Integer(pub(super) Int);

impl Integer {
    /// A count of something called `name`. One past `u64::MAX` is past every limit, so it stops there.
    pub(super) fn count(&self, name: &str) -> crate::Result<u64> {
        self.require_non_negative(name).map(|()| self.to_u64().unwrap_or(u64::MAX))
    }

    /// As [`Self::count`], for the length of a list.
    pub(super) fn length(&self, name: &str) -> crate::Result<usize> {
        self.count(name).map(|count| usize::try_from(count).unwrap_or(usize::MAX))
    }
}

impl std::ops::Deref for Integer {
    type Target = Int;

    fn deref(&self) -> &Int {
        &self.0
    }
}

impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let py = object.py();
        let int = match object.is_exact_instance_of::<PyInt>() {
            true => object.to_owned(),
            false => py.import("zeckon._numbers")?.call_method1(intern!(py, "integer"), (object,))?,
        };
        if let Ok(word) = int.extract::<i64>() {
            return Ok(Self(word.into()));
        }
        let bits: u64 = int.call_method0(intern!(py, "bit_length"))?.extract()?;
        let arguments = (bits / 8 + 1, intern!(py, "little"));
        let bytes = int.call_method(intern!(py, "to_bytes"), arguments, Some(&signed(py)?))?;
        Ok(Self(Int::from_signed_bytes_le(bytes.cast::<PyBytes>()?.as_bytes())))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let text = message(&error);
        match error.kind() {
            ErrorKind::Syntax | ErrorKind::Domain => InputError::new_err(text),
            ErrorKind::Limit | ErrorKind::Cancelled => LimitError::new_err(text),
            ErrorKind::Undecided => UndecidedError::new_err(text),
            ErrorKind::Io => PyOSError::new_err(text),
        }
    }
}

/// The cause of an error, and its hints.
pub(super) fn message(error: &Error) -> String {
    let hints = error.hint().map(str::to_owned).into_iter().chain(error.settings().iter().map(hint));
    hints.fold(error.to_string(), |text, hint| format!("{text}\nhint: {hint}"))
}

/// How a Python program uses a setting.
fn hint(setting: &Setting) -> String {
    let fixed = match setting {
        Setting::MaxDigits => "zeckon.limits(max_digits=...) sets the limit",
        Setting::MaxMemory => "zeckon.limits(max_memory=...) sets the limit",
        Setting::Timeout => "a longer timeout allows more time",
        Setting::Loose => "pass loose=True to add up the weights anyway",
        Setting::Header => "pass header=True to skip a line of titles",
        Setting::Encoding(name) => return format!("name the encoding, as in encoding=\"{name}\""),
        Setting::GraphFormat(name) => return format!("pass format=\"{name}\" to read that format"),
        Setting::AsWritten(name) => return format!("if it is meant as it stands, pass format=\"{name}\""),
        Setting::Delimiter => "pass delimiter=... to name what stands between two names",
        Setting::Columns => "pass columns=(tails, heads) to name the two that hold the arcs",
        Setting::SkipWeights => "pass skip_weights=True to skip the columns after the second",
        Setting::Undirected => "pass undirected=True to add the reverse of every arc",
        Setting::Offset => "pass offset=... to set the index of the first term",
        Setting::MaxTermDigits => "a smaller count ends the table before that term",
        Setting::Notation => "zeckon.reading(notation=...) says which is meant",
        Setting::Oeis => "zeckon.reading(oeis=...) names a local copy of the OEIS",
        Setting::Least => "least=0 or least=1 says where the search starts",
        Setting::Language => "language= says which is meant",
        Setting::VariableType => "type= gives it another",
        Setting::Cap => "pass cap=... to keep only the small moves",
        Setting::ReadingOrder => "pass read=\"rows\" or read=\"antidiagonals\"",
    };
    fixed.to_owned()
}
