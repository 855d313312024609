//! Telling, untelling, and the way to and from files.

use std::path::PathBuf;

use analogos::{Edit, LoadOptions, LoadReport, Term, Update};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Knowledge, KnowledgeBase};
use crate::arguments::{Arg, Options, set_fields};
use crate::errors::warn_of;
use crate::forms::{self, Params};
use crate::values::Out;

/// Less text than this is read sooner than anyone could press Ctrl-C.
const QUICK_BYTES: usize = 1 << 18;

type Forms<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

impl Knowledge {
    /// Makes a change that reads `bytes` of text.
    pub(super) fn edit(
        &self,
        py: Python<'_>,
        bytes: usize,
        work: impl FnOnce(&mut analogos::Transaction) -> Result<Edit, analogos::Error> + Send + 'static,
    ) -> PyResult<Out<Edit>> {
        let edit =
            if bytes < QUICK_BYTES { self.write(py, work) } else { self.write_aside(py, work) }?;
        warn_of(py, &edit.warnings).map(|()| Out(edit))
    }

    fn apply(
        &self,
        py: Python<'_>,
        (update, bytes): (Update, usize),
        within: Option<Arg<Term>>,
        source: Option<&str>,
    ) -> PyResult<Out<Edit>> {
        let update = source.into_iter().fold(placed(update, within), Update::source);
        self.edit(py, bytes, move |transaction| transaction.update(&update))
    }

    /// An update that tells and untells these, and the bytes of their text.
    fn forms<'py>(
        &self,
        py: Python<'py>,
        [tell, untell]: [Forms<'_, 'py>; 2],
        params: Params<'_, 'py>,
    ) -> PyResult<(Update, usize)> {
        let (untold, told) = self.with_reader(py, params, |reader| {
            let untold = untell.map(|forms| reader.read_forms("<untold>", forms)).transpose()?;
            Ok((untold, tell.map(|forms| reader.read_forms("<told>", forms)).transpose()?))
        })?;
        let bytes = untold.iter().chain(&told).map(forms::Forms::estimate_bytes).sum();
        let update = untold.into_iter().fold(Update::new(), |update, forms| forms.untell(update));
        Ok((told.into_iter().fold(update, |update, forms| forms.tell(update)), bytes))
    }
}

fn placed(update: Update, within: Option<Arg<Term>>) -> Update {
    within.into_iter().fold(update, |all, name| all.within(name.0.to_string()))
}

pub fn load_options(options: &mut Options<'_, '_>, load: &mut LoadOptions) -> PyResult<()> {
    set_fields!(options, load, encoding);
    set_fields!(options, load.table, predicate, microtheory, columns, header, separator);
    options.set("decimal_comma", &mut load.table.decimal_comma)
}

fn loaded(py: Python<'_>, report: LoadReport) -> PyResult<Out<LoadReport>> {
    warn_of(py, &report.diagnostics).map(|()| Out(report))
}

#[pymethods]
impl Knowledge {
    /// States facts and rules: KRF text, a tuple, or an iterable of either.
    ///
    /// They go to `BaseKB` unless `within` names a microtheory. `params` gives values to
    /// variables, and `source` is a note that proofs show.
    #[pyo3(signature = (forms, params = None, *, within = None, source = None))]
    fn tell<'py>(
        &self,
        forms: &Bound<'py, PyAny>,
        params: Params<'_, 'py>,
        within: Option<Arg<Term>>,
        source: Option<&str>,
    ) -> PyResult<Out<Edit>> {
        self.update(forms.py(), Some(forms), None, params, None, None, within, source)
    }

    /// Retracts facts and rules, whatever their sources. A fact with variables is a pattern.
    #[pyo3(signature = (forms, params = None, *, within = None))]
    fn untell<'py>(
        &self,
        forms: &Bound<'py, PyAny>,
        params: Params<'_, 'py>,
        within: Option<Arg<Term>>,
    ) -> PyResult<Out<Edit>> {
        self.update(forms.py(), None, Some(forms), params, None, None, within, None)
    }

    /// Untells and then tells, wholly or not at all.
    ///
    /// `clear` retracts all that some microtheories state, and `unload` what came from some files
    /// or source notes.
    #[pyo3(signature = (
        *, tell = None, untell = None, params = None, clear = None, unload = None, within = None,
        source = None
    ))]
    fn update<'py>(
        &self,
        py: Python<'py>,
        tell: Forms<'_, 'py>,
        untell: Forms<'_, 'py>,
        params: Params<'_, 'py>,
        clear: Option<Arg<Vec<Term>>>,
        unload: Option<Arg<Vec<PathBuf>>>,
        within: Option<Arg<Term>>,
        source: Option<&str>,
    ) -> PyResult<Out<Edit>> {
        let (update, bytes) = self.forms(py, [tell, untell], params)?;
        let bytes = if clear.is_some() || unload.is_some() { usize::MAX } else { bytes };
        let cleared = clear.into_iter().flat_map(|names| names.0).map(|name| name.to_string());
        let unloaded = unload.iter().flat_map(|paths| &paths.0).map(|path| path.to_string_lossy());
        let update = unloaded.fold(cleared.fold(update, Update::clear), Update::unload);
        self.apply(py, (update, bytes), within, source)
    }

    /// A snapshot to ask anything of, in which `assume` is told, and `without` is untold from every
    /// microtheory.
    #[pyo3(signature = (assume = None, params = None, *, without = None, within = None))]
    fn what_if<'py>(
        &self,
        py: Python<'py>,
        assume: Forms<'_, 'py>,
        params: Params<'_, 'py>,
        without: Forms<'_, 'py>,
        within: Option<Arg<Term>>,
    ) -> PyResult<Bound<'py, KnowledgeBase>> {
        let (change, bytes) = self.forms(py, [assume, without], params)?;
        let change = placed(change, within);
        let work = move |kb: &analogos::KnowledgeBase| kb.what_if(&change);
        let (world, warnings) =
            if bytes < QUICK_BYTES { self.read(py, work) } else { self.read_aside(py, work) }?;
        warn_of(py, &warnings)?;
        KnowledgeBase::wrap(py, self.over_copy(py, world)?, "a snapshot".to_owned())
    }

    /// States a fact of `predicate` for each row of an iterable or a DataFrame.
    #[pyo3(signature = (predicate, rows, *, within = None, source = None))]
    fn tell_rows(
        &self,
        predicate: Arg<Term>,
        rows: &Bound<'_, PyAny>,
        within: Option<Arg<Term>>,
        source: Option<&str>,
    ) -> PyResult<Out<Edit>> {
        let facts = forms::read_rows(&predicate.0, rows)?;
        let bytes = facts.estimate_bytes();
        self.apply(rows.py(), (facts.tell(Update::new()), bytes), within, source)
    }

    /// Loads files and folders of KRF, and tables. Loading a path again replaces what it stated.
    ///
    /// The options are `encoding` and, for tables, `predicate`, `microtheory`, `columns`,
    /// `header`, `separator` and `decimal_comma`.
    #[pyo3(signature = (paths, **options))]
    fn load(
        &self,
        py: Python<'_>,
        paths: Arg<Vec<PathBuf>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<LoadReport>> {
        let options = Options::read(options, load_options)?;
        loaded(py, self.write_aside(py, move |transaction| transaction.load(&paths.0, &options))?)
    }

    /// Loads text as if it were a file called `name`.
    fn load_text(&self, py: Python<'_>, name: String, text: String) -> PyResult<Out<LoadReport>> {
        loaded(py, self.write_aside(py, move |transaction| transaction.load_text(&name, &text))?)
    }

    /// Reads files as `load` would, and reports all that is unreadable or looks wrong in them.
    /// It changes nothing, and what is known already counts as defined.
    #[pyo3(signature = (paths, **options))]
    fn check(
        &self,
        py: Python<'_>,
        paths: Arg<Vec<PathBuf>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Out<LoadReport>> {
        let options = Options::read(options, load_options)?;
        self.read_aside(py, move |kb| kb.check(&paths.0, &options)).map(Out)
    }

    /// Every fact and rule, as KRF that loads back to the same knowledge.
    fn export(&self, py: Python<'_>) -> PyResult<String> {
        let text = self.read_aside(py, |kb| {
            let mut text = Vec::new();
            Ok(kb.export(&mut text).map(|()| text))
        })??;
        Ok(String::from_utf8(text)?)
    }
}
