//! Pictures, which notebooks show as SVG.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::errors::raise;

/// A drawing of a mapping, a proof or a generalization.
#[pyclass(module = "analogos", frozen)]
pub struct Picture(pub analogos::Picture);

#[pymethods]
impl Picture {
    /// An `svg` element, which is also a whole file.
    pub fn svg(&self) -> String {
        self.0.svg()
    }

    /// A page that loads nothing and runs nothing.
    fn html(&self) -> String {
        self.0.html()
    }

    /// Writes a file, as SVG or HTML by its extension.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(|error| raise(py, error))
    }

    /// This picture above the other.
    fn __add__(&self, below: &Picture) -> Picture {
        Picture([self.0.clone(), below.0.clone()].into_iter().collect())
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}
