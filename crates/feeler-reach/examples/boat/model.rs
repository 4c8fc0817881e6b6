//! A generated model boat, 240 long and 110 wide, in millimetres. Its hull is hollow, with a round hole in the deck for a
//! mast. Ribs stand behind the skin, and motors and batteries between them.

use feeler_geom::DVec3;
use feeler_mesh::{Mesh, MeshError};
use std::f64::consts::{PI, TAU};

/// Half the length, half the beam, and the depth under the deck, which is at z = 0.
const HULL: DVec3 = DVec3::new(120.0, 55.0, 60.0);
const WALL: f64 = 4.0;
const HOLE: f64 = 4.0;
/// The steps of the hull round the mast, and from the gunwale to the keel.
const AROUND: usize = 40;
const DOWN: usize = 8;

#[derive(Default)]
struct Builder {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl Builder {
    /// Joins each of some closed rings to the next. `place` gives a ring's point in a direction of the plane. Points
    /// that coincide are welded later, and triangles without area are left out.
    fn add_rings(&mut self, rings: usize, steps: usize, place: impl Fn(usize, DVec3) -> DVec3) {
        let first = self.vertices.len();
        for (ring, step) in (0..rings).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
            let (sin, cos) = (TAU * step as f64 / steps as f64).sin_cos();
            self.vertices.push(place(ring, DVec3::new(cos, sin, 0.0)));
        }
        for (ring, step) in (0..rings - 1).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
            let at = |[down, along]: [usize; 2]| first + (ring + down) * steps + (step + along) % steps;
            let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(at);
            let has_area =
                |corners: &[usize; 3]| (0..3).all(|k| self.vertices[corners[k]] != self.vertices[corners[(k + 1) % 3]]);
            let kept: Vec<_> = [[a, b, c], [a, c, d]].into_iter().filter(has_area).collect();
            self.triangles.extend(kept.iter().map(|corners| corners.map(|corner| corner as u32)));
        }
    }

    /// From the keel up the outside, over the deck, down the hole, and back along the inside.
    fn add_hull(&mut self) {
        let bowl = |radii: DVec3, top: f64, row: usize, way: DVec3| {
            let (sin, cos) = ((-top / radii.z).acos() * row as f64 / DOWN as f64).sin_cos();
            way * radii * sin - DVec3::Z * if row == DOWN { -top } else { radii.z * cos }
        };
        self.add_rings(2 * DOWN + 4, AROUND, |ring, way| match ring {
            _ if ring <= DOWN => bowl(HULL, 0.0, ring, way),
            _ if ring <= DOWN + 2 => way * HOLE - DVec3::Z * (WALL * (ring - DOWN - 1) as f64),
            _ => bowl(HULL - WALL, -WALL, 2 * DOWN + 3 - ring, way),
        });
    }

    /// A round bar that follows the inside of the hull across the boat, half sunk into it.
    fn add_rib(&mut self, x: f64) {
        const RINGS: usize = 42;
        let scale = (1.0 - (x / (HULL.x - WALL)).powi(2)).sqrt();
        self.add_rings(RINGS, 16, |ring, way| {
            let (sin, cos) = (PI * (ring.clamp(1, RINGS - 2) - 1) as f64 / (RINGS - 3) as f64).sin_cos();
            let spine = DVec3::new(x, (HULL.y - WALL) * scale * cos, (-(HULL.z - WALL) * scale * sin).min(-WALL));
            let radius = if ring == 0 || ring == RINGS - 1 { 0.0 } else { 0.3 * WALL };
            spine + (DVec3::X * way.x + DVec3::new(0.0, cos, -sin) * way.y) * radius
        });
    }

    fn add_ellipsoid(&mut self, center: DVec3, radii: DVec3) {
        const RINGS: usize = 21;
        self.add_rings(RINGS, 40, |ring, way| {
            let (sin, cos) = (PI * ring as f64 / (RINGS - 1) as f64).sin_cos();
            center + radii * (way * if ring == RINGS - 1 { 0.0 } else { sin } + DVec3::Z * cos)
        });
    }
}

pub fn boat() -> Result<Mesh, MeshError> {
    let mut boat = Builder::default();
    boat.add_hull();
    (0..18).for_each(|rib| boat.add_rib(11.0 * (f64::from(rib) - 8.5)));
    for (x, y, z) in (0..24).map(|k| (f64::from(k % 6) - 2.5, f64::from(k / 6 % 2) - 0.5, f64::from(k / 12))) {
        boat.add_ellipsoid(DVec3::new(26.0 * x, 34.0 * y, -13.0 - 15.0 * z), DVec3::new(11.0, 7.0, 6.0));
    }
    Mesh::new(boat.vertices, boat.triangles)
}
