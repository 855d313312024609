//! The library's results as the dataclasses of `analogos.results`, field by field.

mod cases;
mod deduction;
mod modeling;
mod tutor;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyCFunction;

use crate::picture::Picture;
use crate::values::{Native, Object};

/// Converts each type to the class of its name.
///
/// `|it| name = value` gives a keyword that is worked out before the fields are moved. `_text` is
/// what `str` gives, and `_draw` makes the picture.
macro_rules! records {
    ($($type:ident { $($field:ident),* } $(|$it:ident| $($name:ident = $value:expr),+)?;)*) => {$(
        impl crate::values::Native for analogos::$type {
            fn native(self, py: pyo3::Python<'_>) -> crate::values::Object<'_> {
                use pyo3::prelude::*;
                use crate::values::Out;
                let fields = pyo3::types::PyDict::new(py);
                $(
                    let $it = &self;
                    $(fields.set_item(pyo3::intern!(py, stringify!($name)), Out($value))?;)+
                )?
                $(fields.set_item(pyo3::intern!(py, stringify!($field)), Out(self.$field))?;)*
                let class = crate::classes::imported!(py, "analogos", stringify!($type))?;
                class.call_method1(pyo3::intern!(py, "_of"), (fields,))
            }
        }
    )*};
}

/// Converts each enum to the name that JSON gives it.
macro_rules! names {
    ($($type:ident),*) => {$(
        impl crate::values::Native for analogos::$type {
            fn native(self, py: pyo3::Python<'_>) -> crate::values::Object<'_> {
                crate::records::json(&self).as_str().native(py)
            }
        }
    )*};
}

use {names, records};

fn json(value: &impl serde::Serialize) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// A function of no arguments, for what is dear to convert and seldom read.
struct Later<F>(F);

impl<T: Native, F: Fn() -> T + Send + Sync + 'static> Native for Later<F> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        PyCFunction::new_closure(py, None, None, move |arguments, _| {
            self.0().native(arguments.py()).map(Bound::unbind)
        })?
        .into_bound_py_any(py)
    }
}

fn drawing<T: Clone + Send + Sync + 'static>(
    subject: &T,
    draw: fn(&T) -> analogos::Picture,
) -> impl Native + use<T> {
    let subject = subject.clone();
    Later(move || draw(&subject))
}

impl Native for analogos::Picture {
    fn native(self, py: Python<'_>) -> Object<'_> {
        Picture(self).into_bound_py_any(py)
    }
}
