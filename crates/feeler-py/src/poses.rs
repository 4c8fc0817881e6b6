//! Poses as Python gives them: 7 numbers, or a 4 × 4 matrix.

use crate::arrays::reals;
use crate::errors::value_error;
use feeler::{DMat3, DQuat, DVec3, Pose};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

/// How far a matrix may be from rigid. Products of single-precision matrices and those printed with six decimals pass.
/// A scale that would matter to a fit, such as a shrinkage of 0.01%, does not.
const RIGID_SLACK: f64 = 1e-5;

/// An optional argument that holds a pose.
pub type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

pub fn from_row(row: &[f64; 7]) -> Result<Pose, String> {
    Pose::new(DVec3::from_slice(row), DQuat::from_slice(&row[3..])).map_err(|error| error.to_string())
}

pub fn to_row(pose: Pose) -> [f64; 7] {
    let (DVec3 { x, y, z }, [qx, qy, qz, qw]) = (pose.translation(), pose.rotation().to_array());
    [x, y, z, qx, qy, qz, qw]
}

/// The matrix is given row by row, and acts on column vectors.
fn from_matrix(matrix: &[f64; 16]) -> Result<Pose, String> {
    if !matrix.iter().all(|entry| entry.is_finite()) {
        return Err("the matrix holds a number that is not finite".into());
    }
    let last_row = &matrix[12..];
    if last_row.iter().zip([0.0, 0.0, 0.0, 1.0]).any(|(entry, expected)| (entry - expected).abs() > RIGID_SLACK) {
        return Err(format!(
            "the matrix is not rigid: its last row is {last_row:?}, not [0, 0, 0, 1]; is it transposed?"
        ));
    }

    let column = |index: usize| DVec3::new(matrix[index], matrix[4 + index], matrix[8 + index]);
    let rotation = DMat3::from_cols(column(0), column(1), column(2));
    if !(rotation.transpose() * rotation).abs_diff_eq(DMat3::IDENTITY, RIGID_SLACK) {
        return Err(format!("the matrix is not rigid: it scales or shears by more than {RIGID_SLACK:e}"));
    }
    if rotation.determinant() < 0.0 {
        return Err("the matrix is not rigid: it mirrors".into());
    }
    Pose::new(column(3), DQuat::from_mat3(&rotation)).map_err(|error| error.to_string())
}

/// One pose. None is the identity.
pub fn pose(given: Given<'_, '_>, name: &str) -> PyResult<Pose> {
    let Some(object) = given.filter(|object| !object.is_none()) else { return Ok(Pose::IDENTITY) };
    let named = |cause| value_error(format!("{name}: {cause}"));

    // Making an array of a list would cost more than a query on convex shapes does.
    if (object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>())
        && object.len()? == 7
        && let Ok(row) = object.extract()
    {
        return from_row(&row).map_err(named);
    }

    let numbers = reals(object, name)?;
    match numbers.shape() {
        [7] => from_row(&numbers.flat().as_chunks().0[0]).map_err(named),
        [4, 4] => from_matrix(&numbers.flat().as_chunks().0[0]).map_err(named),
        _ => Err(numbers.wrong_shape("(7,) for x, y, z, qx, qy, qz, qw, or (4, 4)")),
    }
}

/// The poses of A and of B.
pub fn both(a: Given<'_, '_>, b: Given<'_, '_>) -> PyResult<[Pose; 2]> {
    Ok([pose(a, "pose_a")?, pose(b, "pose_b")?])
}

/// N poses.
pub fn poses(object: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<Pose>> {
    fn all<T>(rows: &[T], read: impl Fn(&T) -> Result<Pose, String>, name: &str) -> PyResult<Vec<Pose>> {
        let mut poses = Vec::with_capacity(rows.len());
        for (index, row) in rows.iter().enumerate() {
            poses.push(read(row).map_err(|cause| value_error(format!("{name}[{index}]: {cause}")))?);
        }
        Ok(poses)
    }
    let numbers = reals(object, name)?;
    match numbers.shape() {
        [_, 7] | [0] => all(numbers.flat().as_chunks().0, from_row, name),
        [_, 4, 4] => all(numbers.flat().as_chunks().0, from_matrix, name),
        _ => Err(numbers.wrong_shape("(N, 7) or (N, 4, 4)")),
    }
}

/// The poses of a batch. A stands still, or has as many as B.
pub struct PosePairs {
    a: Vec<Pose>,
    b: Vec<Pose>,
}

impl PosePairs {
    pub fn new(pose_a: Given<'_, '_>, poses_b: &Bound<'_, PyAny>) -> PyResult<Self> {
        let b = poses(poses_b, "poses")?;
        let a = match pose_a {
            Some(many) if !matches!(reals(many, "pose_a")?.shape(), [7] | [4, 4]) => poses(many, "pose_a")?,
            one => vec![pose(one, "pose_a")?],
        };
        if a.len() != 1 && a.len() != b.len() {
            return Err(value_error(format!("pose_a holds {} poses, but B has {}", a.len(), b.len())));
        }
        Ok(Self { a, b })
    }

    pub fn count(&self) -> usize {
        self.b.len()
    }

    pub fn at(&self, index: usize) -> [Pose; 2] {
        [self.a[index.min(self.a.len() - 1)], self.b[index]]
    }
}
