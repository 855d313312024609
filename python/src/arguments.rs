//! Arguments and keyword options as the library's types.

use std::path::PathBuf;
use std::time::Duration;

use analogos::{Constraint, Method, Term};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString, PyTuple};

use crate::classes::imported;
use crate::errors::{argument, placed, raise};
use crate::forms::ordered;
use crate::values::term;

pub trait Argument: Sized {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Self>;

    /// Where several may be given, whether this iterable is just one.
    fn is_one(value: &Bound<'_, PyAny>) -> bool {
        value.is_instance_of::<PyString>()
    }
}

/// A parameter that PyO3 reads as an [`Argument`].
pub struct Arg<T>(pub T);

impl<T: Argument> FromPyObject<'_, '_> for Arg<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Arg<T>> {
        T::read(&value).map(Arg)
    }
}

macro_rules! extracted {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn read(value: &Bound<'_, PyAny>) -> PyResult<$type> {
                value.extract()
            }
        }
    )*};
}

extracted!(bool, f64, char, String, PathBuf, (f64, f64));

impl Argument for u64 {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<u64> {
        match value.extract::<i64>() {
            Ok(..0) => Err(argument(value.py(), format!("expected 0 or more, but got {value}"))),
            _ => value.extract(),
        }
    }
}

impl Argument for usize {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<usize> {
        Ok(u64::read(value)?.try_into()?)
    }
}

/// Seconds.
impl Argument for Duration {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Duration> {
        match value.extract::<f64>()? {
            seconds @ 0.0.. => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            _ => Err(argument(value.py(), format!("expected 0 or more seconds, but got {value}"))),
        }
    }
}

impl<T: Argument> Argument for Option<T> {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Option<T>> {
        (!value.is_none()).then(|| T::read(value)).transpose()
    }
}

/// One, or an iterable of them.
impl<T: Argument> Argument for Vec<T> {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
        match value.try_iter() {
            Ok(each) if !T::is_one(value) => each.map(|one| T::read(&one?)).collect(),
            _ => Ok(vec![T::read(value)?]),
        }
    }
}

impl Argument for Term {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Term> {
        term(value)
    }

    fn is_one(value: &Bound<'_, PyAny>) -> bool {
        value.is_instance_of::<PyString>() || value.is_instance_of::<PyTuple>()
    }
}

/// A term where a `str` is KRF text, not a name.
pub struct Form(pub Term);

impl Argument for Form {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Form> {
        let Ok(text) = value.cast::<PyString>() else { return term(value).map(Form) };
        text.to_str()?.parse::<Term>().map(Form).map_err(|error| raise(value.py(), error.into()))
    }

    fn is_one(value: &Bound<'_, PyAny>) -> bool {
        Term::is_one(value)
    }
}

impl Argument for Constraint {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Constraint> {
        Constraint::try_from(&Form::read(value)?.0).map_err(|error| raise(value.py(), error))
    }

    fn is_one(value: &Bound<'_, PyAny>) -> bool {
        Term::is_one(value)
    }
}

fn choice<T: Copy>(value: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let given: &str = value.extract()?;
    choices.iter().find(|(name, _)| *name == given).map(|found| found.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        argument(value.py(), format!("'{given}' is not one of {}", names.join(", ")))
    })
}

impl Argument for Method {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Method> {
        choice(value, &Method::ALL.map(|method| (method.name(), method)))
    }
}

macro_rules! choices {
    ($($type:ident { $($name:literal => $variant:ident),* })*) => {$(
        impl Argument for analogos::$type {
            fn read(value: &Bound<'_, PyAny>) -> PyResult<Self> {
                choice(value, &[$(($name, Self::$variant)),*])
            }
        }
    )*};
}

choices! {
    Merge { "search" => Search, "greedy" => Greedy }
    Normalization {
        "mean" => Mean, "base" => Base, "target" => Target, "greater" => Greater,
        "harmonic-mean" => HarmonicMean, "geometric-mean" => GeometricMean
    }
    Aim { "assess" => Assess, "teach" => Teach }
    Ties { "ordered" => Ordered, "uniform" => Uniform }
    Posterior {
        "joint" => Joint, "exact" => Exact, "particles" => Particles, "marginals" => Marginals
    }
    Experiment {
        "fixed-cases" => FixedCases, "indiscernible-states" => IndiscernibleStates,
        "growing-cases" => GrowingCases, "chosen-questions" => ChosenQuestions,
        "chosen-lessons" => ChosenLessons
    }
}

/// The `**options` of a call. Those not given keep the library's defaults.
pub struct Options<'a, 'py> {
    given: Option<&'a Bound<'py, PyDict>>,
    known: Vec<&'static str>,
}

impl<'a, 'py> Options<'a, 'py> {
    /// Has `fill` take the options that it knows. Any other is an error.
    pub fn read<T: Default>(
        given: Option<&'a Bound<'py, PyDict>>,
        fill: impl FnOnce(&mut Self, &mut T) -> PyResult<()>,
    ) -> PyResult<T> {
        Options::amend(T::default(), given, fill)
    }

    pub fn amend<T>(
        mut filled: T,
        given: Option<&'a Bound<'py, PyDict>>,
        fill: impl FnOnce(&mut Self, &mut T) -> PyResult<()>,
    ) -> PyResult<T> {
        let mut options = Options { given, known: Vec::new() };
        let Some(given) = given else { return Ok(filled) };
        fill(&mut options, &mut filled)?;
        for name in given.keys() {
            if !options.known.contains(&name.extract()?) {
                return Err(PyTypeError::new_err(format!(
                    "unexpected keyword argument '{name}'; the options are {}",
                    options.known.join(", ")
                )));
            }
        }
        Ok(filled)
    }

    pub fn take<T: Argument>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.known.push(name);
        let Some(value) = self.given.map_or(Ok(None), |given| given.get_item(name))? else {
            return Ok(None);
        };
        Option::read(&value).map_err(|error| placed(value.py(), error, format_args!("`{name}`")))
    }

    pub fn set<T: Argument>(&mut self, name: &'static str, field: &mut T) -> PyResult<()> {
        if let Some(value) = self.take(name)? {
            *field = value;
        }
        Ok(())
    }

    pub fn set_forms(&mut self, name: &'static str, field: &mut Vec<Term>) -> PyResult<()> {
        field.extend(self.take::<Vec<Form>>(name)?.into_iter().flatten().map(|form| form.0));
        Ok(())
    }
}

/// Sets each of these fields from the option of its name.
macro_rules! set_fields {
    ($options:expr, $target:expr, $($field:ident),*) => {
        $($options.set(stringify!($field), &mut $target.$field)?;)*
    };
}

pub(crate) use set_fields;

/// The items of a mapping, or the rows of a table with two columns.
pub fn pairs<A: Argument, B: Argument>(given: &Bound<'_, PyAny>) -> PyResult<Vec<(A, B)>> {
    let rows = match given.cast::<PyMapping>() {
        Ok(mapping) => mapping.items()?.into_any(),
        Err(_) => imported!(given.py(), "analogos.rows", "rows_of")?.call1((given,))?,
    };
    let pair = |row: PyResult<Bound<'_, PyAny>>| {
        let [a, b]: [Bound<'_, PyAny>; 2] = ordered(&row?, "two values")?.extract()?;
        Ok((A::read(&a)?, B::read(&b)?))
    };
    rows.try_iter()?.map(pair).collect()
}
