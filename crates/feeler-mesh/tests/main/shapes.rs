//! Meshes for the tests.

use feeler_contact::{DQuat, DVec3, Pose};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use std::f64::consts::TAU;

pub const HOME: Pose = Pose::IDENTITY;

/// Larger meshes are only made to show growth, and checking their bounds by brute force would take minutes.
const MOST_VALIDATED: usize = 4000;

pub fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

pub fn turned(axis: DVec3, angle: f64) -> Pose {
    Pose::new(DVec3::ZERO, DQuat::from_axis_angle(axis.normalize(), angle)).unwrap()
}

#[derive(Clone, Default)]
pub struct Soup {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn mesh(&self) -> Mesh {
        let mesh = Mesh::new(self.vertices.clone(), self.triangles.clone()).unwrap();
        if self.triangles.len() <= MOST_VALIDATED {
            mesh.validate().unwrap();
        }
        mesh
    }

    pub fn shape(&self) -> feeler_contact::Shape {
        self.mesh().into()
    }

    pub fn map(mut self, mut change: impl FnMut(DVec3) -> DVec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = change(*vertex));
        self
    }

    pub fn placed(self, pose: Pose) -> Self {
        self.map(|vertex| pose.transform_point(vertex))
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        self
    }
}

/// A surface over the unit square, cut into cells.
pub fn grid([across, up]: [u32; 2], point: impl Fn(f64, f64) -> DVec3) -> Soup {
    let mut soup = Soup::default();
    for (j, i) in (0..=up).flat_map(|j| (0..=across).map(move |i| (j, i))) {
        soup.vertices.push(point(f64::from(i) / f64::from(across), f64::from(j) / f64::from(up)));
        let (here, above) = (j * (across + 1) + i, (j + 1) * (across + 1) + i);
        if i < across && j < up {
            soup.triangles.extend([[here, here + 1, above + 1], [here, above + 1, above]]);
        }
    }
    soup
}

/// The square from -1 to 1 in the plane z = 0.
pub fn sheet(cells: u32) -> Soup {
    grid([cells; 2], |u, v| DVec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0))
}

/// The cube from -1 to 1, each face cut into cells. Their number is a power of two, so that the faces weld.
pub fn cube(cells: u32) -> Soup {
    let face = |index: usize| {
        let (axis, side) = (index / 2, if index.is_multiple_of(2) { 1.0 } else { -1.0 });
        let [x, y, z] = [1, 2, 0].map(|k| DVec3::AXES[(axis + k) % 3]);
        sheet(cells).map(|point| x * point.x * side + y * point.y + z * side)
    };
    (0..6).map(face).fold(Soup::default(), Soup::and)
}

pub fn cuboid(x: f64, y: f64, z: f64) -> Soup {
    cube(1).map(|point| point * DVec3::new(x, y, z))
}

/// A ball of radius about 1 with random bumps and dents.
pub fn blob(cells: u32, rng: &mut Rng) -> Soup {
    let waves = [(); 4].map(|()| (rng.direction() * rng.range(2.0, 7.0), rng.range(0.0, TAU)));
    cube(cells).map(|point| {
        let way = point.normalize();
        way * (1.0 + waves.iter().map(|(wave, phase)| 0.08 * (wave.dot(way) + phase).sin()).sum::<f64>())
    })
}

/// A sheet with random hills.
pub fn hills(cells: u32, rng: &mut Rng) -> Soup {
    let waves = [(); 3].map(|()| (rng.in_cube(6.0), rng.range(0.0, TAU)));
    sheet(cells)
        .map(|point| point.with_z(waves.iter().map(|(wave, phase)| 0.1 * (wave.dot(point) + phase).sin()).sum()))
}

/// Loose triangles, among them slivers, needles and points.
pub fn litter(count: u32, rng: &mut Rng) -> Soup {
    let mut soup = Soup::default();
    for index in 0..count {
        let a = rng.in_cube(1.0);
        let (b, c) = (a + rng.in_cube(0.4), a + rng.in_cube(0.4));
        soup.vertices.extend(match index % 8 {
            0 => [a, b, a.lerp(b, 0.3) + rng.in_cube(1e-9)],
            1 => [a, b, b],
            2 => [a, a, a],
            _ => [a, b, c],
        });
        soup.triangles.push([0, 1, 2].map(|k| 3 * index + k));
    }
    soup
}

/// One of each kind in turn.
pub fn any(index: usize, rng: &mut Rng) -> Soup {
    match index % 4 {
        0 | 1 => blob(4, rng),
        2 => hills(9, rng),
        _ => litter(70, rng),
    }
}
