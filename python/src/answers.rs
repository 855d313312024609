//! The answers to a query, which become Python values only as they are read.

use std::io::{self, BufWriter, Write};

use analogos::Answer;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySlice, PyTuple};

use crate::call::{breathe, go_on, run};
use crate::classes::imported;
use crate::errors::{argument, unless_stopped, warn};
use crate::picture::Picture;
use crate::values::{Native, Object, Out, tuple};

/// The distinct answers to a query, in content order: a sequence of `Row`s.
///
/// It is true if there is an answer. A goal without variables has one empty row if it holds.
#[pyclass(module = "analogos", frozen, sequence)]
pub struct Answers {
    found: analogos::Answers,
    rows: Rows,
}

/// The subclass of `Row` for some variables.
pub struct Rows(Py<PyAny>);

impl Rows {
    pub fn of<'a>(
        py: Python<'_>,
        variables: impl ExactSizeIterator<Item = &'a str>,
    ) -> PyResult<Rows> {
        let variables = PyTuple::new(py, variables)?;
        Ok(Rows(imported!(py, "analogos.rows", "row_type")?.call1((variables,))?.unbind()))
    }

    pub fn row<'py>(
        &self,
        py: Python<'py>,
        values: impl ExactSizeIterator<Item = analogos::Term>,
    ) -> Object<'py> {
        let row = self.0.bind(py).call1((tuple(py, values)?,))?;
        // The collector stops tracking plain tuples of plain values, but not subclasses, and
        // would spend most of the time of `list(answers)` on them.
        // SAFETY: `row` is a live object of a collected type. It holds only immutable values, so
        // it is in no cycle, and freeing a tuple that is not tracked is what Python itself does.
        #[allow(unsafe_code)]
        unsafe {
            pyo3::ffi::PyObject_GC_UnTrack(row.as_ptr().cast())
        };
        Ok(row)
    }

    pub fn fields<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.0.bind(py).getattr("_fields")
    }
}

impl Answers {
    /// Raises if a budget ran out, and passes on the warnings.
    pub fn checked(py: Python<'_>, found: analogos::Answers) -> Object<'_> {
        warn(py, found.warnings())?;
        let (stop, rows) = (found.stop(), Rows::of(py, found.variables())?);
        let undefined_goals = found.undefined_goals().to_vec();
        let answers = Bound::new(py, Answers { found, rows })?.into_any();
        unless_stopped(py, stop, &undefined_goals, Some(&answers))?;
        Ok(answers)
    }

    fn list<'py>(
        &self,
        py: Python<'py>,
        make: impl Fn(Answer<'_>) -> Object<'py>,
    ) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for (at, answer) in self.found.iter().enumerate() {
            list.append(make(answer)?)?;
            breathe(py, at)?;
        }
        Ok(list)
    }

    fn row<'py>(&self, py: Python<'py>, index: isize) -> Object<'py> {
        match usize::try_from(index).ok().and_then(|index| self.found.get(index)) {
            Some(answer) => self.rows.row(py, answer.values()),
            None => Err(PyIndexError::new_err(format!("there are {} answers", self.found.len()))),
        }
    }
}

/// Text in the making, which takes no more after Ctrl-C.
struct Text(Vec<u8>);

impl Write for Text {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        go_on().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn written(
    py: Python<'_>,
    write: impl FnOnce(&mut BufWriter<Text>) -> io::Result<()> + Send,
) -> PyResult<String> {
    let mut out = BufWriter::new(Text(Vec::new()));
    run(py, || Ok(write(&mut out).and_then(|()| out.flush())))??;
    Ok(String::from_utf8(out.into_parts().0.0)?)
}

#[pymethods]
impl Answers {
    fn __len__(&self) -> usize {
        self.found.len()
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Object<'py> {
        let (py, length) = (key.py(), self.found.len() as isize);
        let Ok(slice) = key.cast::<PySlice>() else {
            let index: isize = key.extract()?;
            return self.row(py, if index < 0 { index + length } else { index });
        };
        let slice = slice.indices(length)?;
        let rows =
            (0..slice.slicelength as isize).map(|at| self.row(py, slice.start + at * slice.step));
        Ok(PyList::new(py, rows.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }

    fn __iter__(this: Py<Answers>) -> Cursor {
        Cursor { answers: this, next: 0 }
    }

    fn __eq__<'py>(this: &Bound<'py, Answers>, other: &Bound<'py, PyAny>) -> Object<'py> {
        let py = this.py();
        if !other.is_instance_of::<PyList>() && !other.is_instance_of::<Answers>() {
            return Ok(py.NotImplemented().into_bound(py));
        }
        let list = |rows: &Bound<'py, PyAny>| py.get_type::<PyList>().call1((rows,));
        (this.len()? == other.len()? && list(this)?.eq(list(other)?)?).native(py)
    }

    /// The names of the variables, without `?`, in the order that they appear in the goal.
    #[getter]
    fn variables<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.rows.fields(py)
    }

    /// Whether these are all the answers.
    #[getter]
    fn complete(&self) -> bool {
        self.found.is_complete()
    }

    /// What cut the query short: 'limit', 'time', 'memory', 'cancelled', 'undefined', or None.
    #[getter]
    fn stop(&self) -> Out<Option<analogos::Stop>> {
        Out(self.found.stop())
    }

    /// The answers that are neither true nor false, because a predicate or function has no handler.
    #[getter]
    fn undefined<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.found.undefined().map(|answer| self.rows.row(py, answer.values())).collect()
    }

    /// What is suspect in the query, such as a predicate that is not known.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.found.warnings().to_vec()
    }

    /// Why there is no answer, if there is none and `explain` asked.
    #[getter]
    fn why_not(&self) -> Out<Option<analogos::WhyNot>> {
        Out(self.found.why_not().cloned())
    }

    /// The cost of each rule, dearest first, if `profile` asked.
    #[getter]
    fn profile(&self) -> Out<Vec<analogos::RuleProfile>> {
        Out(self.found.profile().to_vec())
    }

    /// The proof of one answer. The query must have been asked with `explain=True`.
    #[pyo3(signature = (index = 0))]
    fn proof<'py>(&self, py: Python<'py>, index: isize) -> Object<'py> {
        let index = if index < 0 { index + self.found.len() as isize } else { index };
        self.row(py, index)?;
        match self.found.get(index as usize).and_then(Answer::proof) {
            Some(proof) => proof.clone().native(py),
            None => Err(argument(py, "there are no proofs; ask with `explain=True`")),
        }
    }

    /// The values of one variable, named with or without its `?`.
    fn column<'py>(&self, py: Python<'py>, variable: &str) -> PyResult<Bound<'py, PyList>> {
        let at: usize = self.rows.0.call_method1(py, "_position", (variable,))?.extract(py)?;
        let name = self.found.variables().nth(at).unwrap_or_default();
        self.list(py, |answer| answer.get(name).native(py))
    }

    /// The answers as plain tuples, which is the quickest way to all the rows.
    fn tuples<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, |answer| tuple(py, answer.values()))
    }

    /// A list of values for each variable.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for name in self.variables(py)?.extract::<Vec<String>>()? {
            columns.set_item(&name, self.column(py, &name)?)?;
        }
        Ok(columns)
    }

    /// A DataFrame with a column for each variable, even if there are no answers.
    fn to_pandas<'py>(this: &Bound<'py, Answers>) -> Object<'py> {
        imported!(this.py(), "analogos.rows", "frame")?.call1((this,))
    }

    /// The answers as CSV with a header. Text that a spreadsheet would run gets a leading `'`.
    fn to_csv(&self, py: Python<'_>) -> PyResult<String> {
        written(py, |out| self.found.write_csv(out))
    }

    /// The answers as the command line gives them with `--format json`.
    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        written(py, |out| Ok(serde_json::to_writer(out, &self.found)?))
    }

    /// The goal with each answer filled in, as KRF that loads again.
    fn to_krf(&self, py: Python<'_>) -> PyResult<String> {
        written(py, |out| self.found.write_krf(out))
    }

    /// The proofs, or why there is no answer, if `explain` asked.
    fn picture(&self, py: Python<'_>) -> Picture {
        Picture(py.detach(|| self.found.picture()))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(written(py, |out| write!(out, "{}", self.found))?.trim_end().to_owned())
    }

    fn __repr__<'py>(this: &Bound<'py, Answers>) -> Object<'py> {
        imported!(this.py(), "analogos.rows", "summary")?.call1((this,))
    }

    fn _repr_html_<'py>(this: &Bound<'py, Answers>) -> Object<'py> {
        imported!(this.py(), "analogos.rows", "table")?.call1((this,))
    }
}

#[pyclass(module = "analogos")]
struct Cursor {
    answers: Py<Answers>,
    next: usize,
}

#[pymethods]
impl Cursor {
    fn __iter__(this: Py<Cursor>) -> Py<Cursor> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Answers { found, rows } = self.answers.get();
        self.next += 1;
        breathe(py, self.next)?;
        found.get(self.next - 1).map(|answer| rows.row(py, answer.values())).transpose()
    }
}
