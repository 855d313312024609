//! The way to what is written in Python.

/// An attribute of a Python module, as a `PyResult<&Bound<PyAny>>`. Each use looks it up once.
macro_rules! imported {
    ($py:expr, $module:expr, $name:expr) => {{
        static FOUND: pyo3::sync::PyOnceLock<pyo3::Py<pyo3::PyAny>> = pyo3::sync::PyOnceLock::new();
        FOUND.import($py, $module, $name)
    }};
}

pub(crate) use imported;
