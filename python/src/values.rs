//! Terms as Python values, in both directions, and the trait for everything else that goes out.

use analogos::{Number, Term};
use dashu_int::IBig;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::classes::imported;
use crate::errors::argument;

/// Ends the walk of a list that holds itself. The knowledge base has its own limit, and says so.
const MOST_NESTED: usize = 10_000;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// What has a Python counterpart.
pub trait Native {
    fn native(self, py: Python<'_>) -> Object<'_>;
}

/// Runs one level of a recursion whose depth the input decides.
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}

pub fn term(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    nested_term(value, 0)
}

fn nested_term(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Term> {
    let py = value.py();
    if let Ok(name) = value.cast_exact::<PyString>() {
        return Ok(Term::symbol(name.to_str()?));
    } else if value.is_exact_instance_of::<PyInt>() {
        return value.extract::<i64>().map(Term::from).or_else(|_| ratio(value, None));
    } else if value.is_instance_of::<PyFloat>() {
        return float(value);
    }
    let operator = match value {
        _ if value.is_instance_of::<PyTuple>() => None,
        _ if value.is_instance_of::<PyList>() => Some(Ok(Term::symbol("TheList"))),
        _ => return unusual(value),
    };
    if depth >= MOST_NESTED {
        let message = format!("a value nests more than {MOST_NESTED} deep, or holds itself");
        return Err(argument(py, message));
    }
    let elements = value.try_iter()?.map(|element| deep(|| nested_term(&element?, depth + 1)));
    operator.into_iter().chain(elements).collect::<PyResult<_>>().map(Term::List)
}

fn unusual(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    let py = value.py();
    if let Ok(text) = value.cast::<PyString>() {
        let text = text.to_str()?.to_owned();
        return Ok(match value {
            _ if value.is_instance(imported!(py, "analogos", "String")?)? => Term::String(text),
            _ if value.is_instance(imported!(py, "analogos", "Variable")?)? => Term::Variable(text),
            _ => Term::Symbol(text),
        });
    }
    if let Ok(truth) = value.extract::<bool>() {
        Ok(Term::symbol(if truth { "True" } else { "False" }))
    } else if value.is_instance(imported!(py, "numbers", "Rational")?)? {
        let [above, below] = ["numerator", "denominator"].map(|part| value.getattr(part));
        ratio(&above?, Some(&below?))
    } else if value.is_instance(imported!(py, "numbers", "Real")?)? {
        float(value)
    } else if value.is_instance(imported!(py, "decimal", "Decimal")?)? {
        unusual(&imported!(py, "fractions", "Fraction")?.call1((value,))?)
    } else {
        Err(PyTypeError::new_err(format!(
            "a {} is not a term; give a str, String, Variable, number, tuple or list",
            value.get_type().name()?
        )))
    }
}

fn float(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    let number = Number::from_f64(value.extract()?).map(Term::Number);
    number.ok_or_else(|| {
        argument(value.py(), format!("{value} is not a term: a float must be finite"))
    })
}

fn ratio(above: &Bound<'_, PyAny>, below: Option<&Bound<'_, PyAny>>) -> PyResult<Term> {
    let text = format!("{}/{}", integer(above)?, below.map_or(Ok(IBig::ONE), integer)?);
    text.parse().map_err(|error: analogos::Diagnostic| argument(above.py(), error.message))
}

/// By way of bytes, since Python refuses to convert a long integer to or from decimal digits.
fn integer(value: &Bound<'_, PyAny>) -> PyResult<IBig> {
    let py = value.py();
    let value = py.get_type::<PyInt>().call1((value,))?;
    let length = value.call_method0(intern!(py, "bit_length"))?.extract::<usize>()? / 8 + 1;
    let signed = [("signed", true)].into_py_dict(py)?;
    let bytes = value.call_method(intern!(py, "to_bytes"), (length, "little"), Some(&signed))?;
    Ok(IBig::from_le_bytes(bytes.extract()?))
}

impl Native for Term {
    fn native(self, py: Python<'_>) -> Object<'_> {
        match self {
            Term::Symbol(name) => name.native(py),
            Term::String(text) => imported!(py, "analogos", "String")?.call1((text,)),
            Term::Variable(name) => imported!(py, "analogos", "Variable")?.call1((name,)),
            Term::Number(number) => number.native(py),
            Term::List(elements) => deep(|| tuple(py, elements.into_iter())),
        }
    }
}

pub fn tuple(py: Python<'_>, terms: impl ExactSizeIterator<Item = Term>) -> Object<'_> {
    Ok(PyTuple::new(py, terms.map(Out))?.into_any())
}

/// Lets PyO3 convert a value where it is needed, with no list of objects in between.
pub struct Out<T>(pub T);

impl<'py, T: Native> IntoPyObject<'py> for Out<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> Object<'py> {
        self.0.native(py)
    }
}

impl Native for Number {
    fn native(self, py: Python<'_>) -> Object<'_> {
        if let Some(small) = self.as_i64() {
            return small.into_bound_py_any(py);
        } else if !self.is_exact() {
            return self.to_f64().native(py);
        }
        let whole = |digits: &str| {
            let value: IBig = digits.parse().expect("an exact number prints as integers");
            let (bytes, signed) = (PyBytes::new(py, &value.to_le_bytes()), [("signed", true)]);
            let signed = signed.into_py_dict(py)?;
            py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
        };
        let text = self.to_string();
        match text.split_once('/') {
            Some((above, below)) => {
                imported!(py, "fractions", "Fraction")?.call1((whole(above)?, whole(below)?))
            }
            None => whole(&text),
        }
    }
}

macro_rules! plain {
    ($($type:ty),*) => {$(
        impl Native for $type {
            fn native(self, py: Python<'_>) -> Object<'_> {
                self.into_bound_py_any(py)
            }
        }
    )*};
}

plain!(bool, usize, u32, u64, f64, &str, String, Py<PyAny>);

impl Native for Box<str> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        (&*self).native(py)
    }
}

impl<T: Native> Native for Option<T> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        self.map(Out).into_bound_py_any(py)
    }
}

impl<T: Native> Native for Vec<T> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        Ok(PyList::new(py, self.into_iter().map(Out))?.into_any())
    }
}

impl<A: Native, B: Native> Native for (A, B) {
    fn native(self, py: Python<'_>) -> Object<'_> {
        (Out(self.0), Out(self.1)).into_bound_py_any(py)
    }
}

impl<T: Native, const N: usize> Native for [T; N] {
    fn native(self, py: Python<'_>) -> Object<'_> {
        Ok(PyTuple::new(py, self.map(Out))?.into_any())
    }
}
