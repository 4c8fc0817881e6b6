//! Numbers to and from NumPy. What comes in is checked and copied, so no other thread can change it during a query.

use crate::errors::{naming, value_error};
use feeler::DVec3;
use numpy::{Element, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods};
use numpy::{PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

pub type Column<'py, T> = Bound<'py, PyArray1<T>>;
pub type Table<'py, T> = Bound<'py, PyArray2<T>>;

/// An argument as a C-ordered array of `T`.
pub struct Numbers<'py, 'name, T: Element> {
    array: PyReadonlyArrayDyn<'py, T>,
    name: &'name str,
}

impl<'py, 'name, T: Element> Numbers<'py, 'name, T> {
    /// Takes whatever NumPy can make an array of, if its dtype is of one of these kinds.
    fn convert(object: &Bound<'py, PyAny>, name: &'name str, kinds: &[u8], wanted: &str) -> PyResult<Self> {
        if let Ok(array) = object.cast::<PyArrayDyn<T>>()
            && array.is_c_contiguous()
            && let Ok(array) = array.try_readonly()
            && array.as_slice().is_ok()
        {
            return Ok(Self { array, name });
        }

        static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = object.py();
        let array =
            AS_ARRAY.import(py, "numpy", "asarray")?.call1((object,)).map_err(|error| naming(py, name, error))?;
        let array = array.cast_into::<PyUntypedArray>()?;

        // A cast would turn text into numbers, drop imaginary parts, or round indices.
        if !kinds.contains(&array.dtype().kind()) && !array.is_empty() {
            let found = format!("{} of dtype {}", object.get_type().name()?, array.dtype());
            return Err(PyTypeError::new_err(format!("{name} must hold {wanted}, but is a {found}")));
        }
        let array = array.call_method1("astype", (T::get_dtype(py), "C"))?.cast_into::<PyArrayDyn<T>>()?;
        Ok(Self { array: array.try_readonly()?, name })
    }

    pub fn shape(&self) -> &[usize] {
        self.array.shape()
    }

    pub fn flat(&self) -> &[T] {
        self.array.as_slice().expect("the array was checked or made to be contiguous")
    }

    pub fn wrong_shape(&self, expected: &str) -> PyErr {
        let sizes: Vec<_> = self.shape().iter().map(usize::to_string).collect();
        let comma = if sizes.len() == 1 { "," } else { "" };
        value_error(format!("{} must have the shape {expected}, not ({}{comma})", self.name, sizes.join(", ")))
    }

    /// The rows of an N × 3 array. An empty list has none.
    fn triples(&self) -> PyResult<&[[T; 3]]> {
        match self.shape() {
            [_, 3] | [0] => Ok(self.flat().as_chunks().0),
            _ => Err(self.wrong_shape("(N, 3)")),
        }
    }
}

pub fn reals<'py, 'name>(object: &Bound<'py, PyAny>, name: &'name str) -> PyResult<Numbers<'py, 'name, f64>> {
    Numbers::convert(object, name, b"fiu", "real numbers")
}

fn integers<'py, 'name>(object: &Bound<'py, PyAny>, name: &'name str) -> PyResult<Numbers<'py, 'name, i64>> {
    Numbers::convert(object, name, b"iu", "integers")
}

/// Three finite numbers.
pub fn vector(object: &Bound<'_, PyAny>, name: &str) -> PyResult<DVec3> {
    let numbers = reals(object, name)?;
    if numbers.shape() != [3] {
        return Err(numbers.wrong_shape("(3,)"));
    }
    Some(DVec3::from_slice(numbers.flat()))
        .filter(|vector| vector.is_finite())
        .ok_or_else(|| value_error(format!("{name} holds a number that is not finite")))
}

/// N × 3 finite numbers.
pub fn vectors(object: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<DVec3>> {
    let vectors: Vec<_> = reals(object, name)?.triples()?.iter().copied().map(DVec3::from).collect();
    match vectors.iter().position(|vector| !vector.is_finite()) {
        Some(row) => Err(value_error(format!("{name}[{row}] holds a number that is not finite"))),
        None => Ok(vectors),
    }
}

fn index(value: i64, name: &str) -> PyResult<u32> {
    u32::try_from(value).map_err(|_| value_error(format!("{name} holds {value}, which is no index")))
}

/// N indices.
pub fn indices(object: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<usize>> {
    let numbers = integers(object, name)?;
    if numbers.shape().len() != 1 {
        return Err(numbers.wrong_shape("(N,)"));
    }
    numbers.flat().iter().map(|&value| Ok(index(value, name)? as usize)).collect()
}

/// The corners of N polygons, one after another, and how many each has.
pub fn polygons(object: &Bound<'_, PyAny>, name: &str) -> PyResult<(Vec<u32>, usize)> {
    let numbers = integers(object, name)?;
    let &[_, width @ (3..)] = numbers.shape() else {
        return Err(numbers.wrong_shape("(N, 3), or (N, K) for polygons"));
    };
    Ok((numbers.flat().iter().map(|&value| index(value, name)).collect::<PyResult<_>>()?, width))
}

pub fn point(py: Python<'_>, point: impl Into<[f64; 3]>) -> Column<'_, f64> {
    PyArray1::from_slice(py, &point.into())
}

pub fn column<T: Element>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Column<'_, T> {
    PyArray1::from_iter(py, values)
}

pub fn table<T: Element, const WIDTH: usize>(
    py: Python<'_>,
    rows: impl IntoIterator<Item = [T; WIDTH]>,
) -> Table<'_, T> {
    let rows: Vec<_> = rows.into_iter().collect();
    let array = numpy::ndarray::Array2::from_shape_vec((rows.len(), WIDTH), rows.into_flattened());
    PyArray2::from_owned_array(py, array.expect("every row has the same width"))
}

/// An array of strings, which compares with one string element by element.
pub fn words<'py, 'a>(py: Python<'py>, words: impl IntoIterator<Item = &'a str>) -> PyResult<Bound<'py, PyAny>> {
    py.import("numpy")?.call_method1("array", (words.into_iter().collect::<Vec<_>>(), "U"))
}
