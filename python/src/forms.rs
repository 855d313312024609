//! Formulas, rows and parameters as the terms and queries that the library takes.
//!
//! A Python value only ever becomes a [`Term`], so no value can change the form around it.

use analogos::{Query, Term, Update};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyMapping, PyString, PyTuple};

use crate::call::breathe;
use crate::classes::imported;
use crate::errors::{argument, placed, raise, warn};
use crate::values::{deep, term};

pub type Params<'a, 'py> = Option<&'a Bound<'py, PyMapping>>;

/// The length of a typical formula as text.
const BYTES_PER_FORMULA: usize = 32;

pub enum Forms {
    /// KRF without parameters, which the library parses so that its messages can quote it.
    Text(String),
    Terms(Vec<Term>),
}

impl Forms {
    pub fn estimate_bytes(&self) -> usize {
        match self {
            Forms::Text(text) => text.len(),
            Forms::Terms(formulas) => BYTES_PER_FORMULA * formulas.len(),
        }
    }

    pub fn tell(self, update: Update) -> Update {
        match self {
            Forms::Text(text) => update.tell(text),
            Forms::Terms(formulas) => update.tell_terms(formulas),
        }
    }

    pub fn untell(self, update: Update) -> Update {
        match self {
            Forms::Text(text) => update.untell(text),
            Forms::Terms(formulas) => update.untell_terms(formulas),
        }
    }

    pub fn into_text(self) -> String {
        match self {
            Forms::Text(text) => text,
            Forms::Terms(formulas) => {
                formulas.iter().map(|formula| format!("{formula}\n")).collect()
            }
        }
    }
}

/// Each variable, with its `?`, and its value.
fn read_parameters(py: Python<'_>, params: Params<'_, '_>) -> PyResult<Vec<(String, Term)>> {
    let items = params.map(|params| params.items()).transpose()?.into_iter().flatten();
    let read_item = |item: Bound<'_, PyAny>| {
        let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
        let variable = if name.starts_with('?') { name } else { format!("?{name}") };
        let value = term(&value).map_err(|error| placed(py, error, &variable))?;
        Ok((variable, value))
    };
    items.map(read_item).collect()
}

/// A goal that is KRF text or a tuple, with its parameters bound.
pub fn read_query(goal: &Bound<'_, PyAny>, params: Params<'_, '_>) -> PyResult<Query> {
    let query = match goal.cast::<PyString>() {
        Ok(text) => Query::new(text.to_str()?),
        Err(_) => {
            let goal_term = read_tuple(goal)?;
            warn_of_slip(goal.py(), slip(&goal_term))?;
            Query::from(goal_term)
        }
    };
    let parameters = read_parameters(goal.py(), params)?;
    Ok(parameters.into_iter().fold(query, |query, (variable, value)| query.bind(&variable, value)))
}

fn read_tuple(form: &Bound<'_, PyAny>) -> PyResult<Term> {
    let Ok(parts) = form.cast::<PyTuple>() else {
        let found = form.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a formula is text or a tuple, not {found}")));
    };
    if !parts.is_empty() && parts.iter().all(|part| part.is_instance_of::<PyTuple>()) {
        return Err(PyTypeError::new_err("a tuple is one formula; put several in a list"));
    }
    term(form)
}

fn warn_of_slip(py: Python<'_>, name: Option<&str>) -> PyResult<()> {
    warn(
        py,
        name.map(|name| {
            format!("'{name}' is a name; write Variable('{name}'), or give the name as a parameter")
        }),
    )
}

/// Reads the formulas of one call, with its parameters in place of their variables.
pub struct FormReader<'py> {
    py: Python<'py>,
    nesting: usize,
    parameters: Vec<Parameter>,
    slip: Option<String>,
}

struct Parameter {
    variable: String,
    value: Term,
    is_used: bool,
}

impl<'py> FormReader<'py> {
    /// A parameter that `read` finds no variable for is an error: the variable that was meant
    /// would match anything.
    pub fn with<T>(
        py: Python<'py>,
        nesting: usize,
        params: Params<'_, 'py>,
        read: impl FnOnce(&mut FormReader<'py>) -> PyResult<T>,
    ) -> PyResult<T> {
        let parameters = read_parameters(py, params)?.into_iter();
        let parameters = parameters
            .map(|(variable, value)| Parameter { variable, value, is_used: false })
            .collect();
        let mut reader = FormReader { py, nesting, parameters, slip: None };
        let forms = read(&mut reader)?;
        warn_of_slip(py, reader.slip.as_deref())?;
        match reader.parameters.iter().find(|parameter| !parameter.is_used) {
            Some(unused) => {
                Err(argument(py, format!("there is no variable `{}` to bind", unused.variable)))
            }
            None => Ok(forms),
        }
    }

    /// KRF text, a tuple, or an iterable of either. `name` is what an error calls the text.
    pub fn read_forms(&mut self, name: &str, forms: &Bound<'py, PyAny>) -> PyResult<Forms> {
        let mut formulas = Vec::new();
        match forms.cast::<PyString>() {
            Ok(text) if self.parameters.is_empty() => {
                return Ok(Forms::Text(text.to_str()?.to_owned()));
            }
            Ok(text) => formulas = self.parse_text(name, text)?,
            Err(_) if forms.is_instance_of::<PyTuple>() => {
                self.read_item(name, forms, &mut formulas)?
            }
            Err(_) => {
                for (index, item) in ordered(forms, "formulas")?.try_iter()?.enumerate() {
                    let read = self.read_item(name, &item?, &mut formulas);
                    read.map_err(|error| placed(self.py, error, format_args!("item {index}")))?;
                    breathe(self.py, index)?;
                }
            }
        }
        if !self.parameters.is_empty() {
            formulas.iter_mut().for_each(|formula| self.bind(formula));
        }
        Ok(Forms::Terms(formulas))
    }

    /// Each text is parsed alone, so that an open list or comment cannot take in the next.
    fn read_item(
        &mut self,
        name: &str,
        item: &Bound<'_, PyAny>,
        formulas: &mut Vec<Term>,
    ) -> PyResult<()> {
        let Ok(text) = item.cast::<PyString>() else {
            let formula = read_tuple(item)?;
            self.slip = self.slip.take().or_else(|| slip(&formula).map(str::to_owned));
            formulas.push(formula);
            return Ok(());
        };
        for form in self.parse_text(name, text)? {
            if !matches!(form, Term::List(_)) {
                return Err(PyTypeError::new_err(format!(
                    "`{form}` is not a formula; write one as a tuple, not a list"
                )));
            }
            formulas.push(form);
        }
        Ok(())
    }

    fn parse_text(&self, name: &str, text: &Bound<'_, PyString>) -> PyResult<Vec<Term>> {
        Term::read_all(name, text.to_str()?, self.nesting)
            .map_err(|error| raise(self.py, error.into()))
    }

    fn bind(&mut self, form: &mut Term) {
        match form {
            Term::Variable(name) => {
                if let Some(found) = self.parameters.iter_mut().find(|p| p.variable == *name) {
                    (*form, found.is_used) = (found.value.clone(), true);
                }
            }
            Term::List(parts) => deep(|| parts.iter_mut().for_each(|part| self.bind(part))),
            _ => {}
        }
    }
}

/// A fact for each row. A row that is no sequence is a single cell.
pub fn read_rows(predicate: &Term, rows: &Bound<'_, PyAny>) -> PyResult<Forms> {
    let py = rows.py();
    let rows = imported!(py, "analogos.rows", "rows_of")?.call1((ordered(rows, "rows")?,))?;
    let (mut facts, mut usual) = (Vec::new(), None);
    for (at, row) in rows.try_iter()?.enumerate() {
        let cells = cells(row?).map_err(|error| placed(py, error, format_args!("row {at}")))?;
        let (width, usual) = (cells.len(), *usual.get_or_insert(cells.len()));
        if width != usual {
            return Err(argument(py, format!("row {at} has {width} cells, but row 0 has {usual}")));
        }
        let mut fact = Vec::with_capacity(1 + width);
        fact.push(predicate.clone());
        for (column, cell) in cells.iter_borrowed().enumerate() {
            let place = format_args!("row {at}, column {column}");
            fact.push(term(&cell).map_err(|error| placed(py, error, place))?);
        }
        facts.push(Term::List(fact));
        breathe(py, at)?;
    }
    Ok(Forms::Terms(facts))
}

fn cells(row: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyTuple>> {
    let py = row.py();
    if let Ok(cells) = row.cast::<PyTuple>() {
        Ok(cells.clone())
    } else if let Ok(cells) = row.cast::<PyList>() {
        Ok(cells.to_tuple())
    } else if row.is_instance_of::<PyString>() || !row.hasattr("__len__")? {
        PyTuple::new(py, [row])
    } else if row.is_instance(imported!(py, "collections.abc", "Set")?)? {
        Err(PyTypeError::new_err("the cells of a row have an order, and a set has none"))
    } else {
        Ok(py.get_type::<PyTuple>().call1((ordered(&row, "cells")?,))?.cast_into()?)
    }
}

/// Refuses what Python would iterate as characters, bytes or keys.
pub fn ordered<'a, 'py>(
    items: &'a Bound<'py, PyAny>,
    what: &str,
) -> PyResult<&'a Bound<'py, PyAny>> {
    let is_text = items.is_instance_of::<PyString>() || items.is_instance_of::<PyBytes>();
    if is_text || items.is_instance_of::<PyDict>() {
        let found = items.get_type().name()?;
        return Err(PyTypeError::new_err(format!("expected a list of {what}, but got a {found}")));
    }
    Ok(items)
}

/// A name spelled like a variable, which in a tuple is more often a slip than data.
fn slip(form: &Term) -> Option<&str> {
    match form {
        Term::Symbol(name) => {
            name.strip_prefix('?')?.starts_with(char::is_alphabetic).then_some(name)
        }
        Term::List(parts) => deep(|| parts.iter().find_map(slip)),
        _ => None,
    }
}
