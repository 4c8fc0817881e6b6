//! An elastic body of eight-node bricks, with lumped masses. The material is St Venant and Kirchhoff's, which any
//! rotation leaves unstrained.

use feeler_geom::{DMat3, DVec3};

#[derive(Clone, Copy)]
pub struct Material {
    /// Young's modulus, in Pa.
    pub young: f64,
    pub poisson: f64,
    pub density: f64,
}

/// A Gauss point of a brick at rest.
struct GaussPoint {
    /// Of each corner's shape function.
    gradients: [DVec3; 8],
    volume: f64,
}

pub struct Body {
    pub positions: Vec<DVec3>,
    pub velocities: Vec<DVec3>,
    pub masses: Vec<f64>,
    /// The faces of bricks that make the skin, anticlockwise from outside.
    pub quads: Vec<[u32; 4]>,
    bricks: Vec<([usize; 8], [GaussPoint; 8])>,
    /// Lamé's λ and μ.
    lame: [f64; 2],
}

/// The corners of each face of a brick, two for each axis: the low face, then the high one.
const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Corner `k` of the reference brick has bit `axis` of `k` set where it is at +1 along that axis.
fn signs(corner: usize) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 }))
}

/// The sum of the outer products of some points and gradients.
fn outer_sum(points: &[DVec3; 8], gradients: &[DVec3; 8]) -> DMat3 {
    points.iter().zip(gradients).map(|(&p, g)| DMat3::from_cols(p * g.x, p * g.y, p * g.z)).sum()
}

impl GaussPoint {
    fn new(corners: &[DVec3; 8], index: usize) -> Self {
        let place = signs(index) / 3f64.sqrt();
        let by_reference = std::array::from_fn(|corner| {
            let factors = 1.0 + signs(corner) * place;
            signs(corner) * DVec3::new(factors.y * factors.z, factors.z * factors.x, factors.x * factors.y) / 8.0
        });
        let jacobian = outer_sum(corners, &by_reference);
        assert!(jacobian.determinant() > 0.0, "a brick is inside out");
        let gradients = by_reference.map(|gradient| jacobian.inverse().transpose() * gradient);
        Self { gradients, volume: jacobian.determinant() }
    }
}

impl Body {
    /// A block of so many bricks along each axis, at rest. `place` maps the unit cube to its shape.
    pub fn new(counts: [usize; 3], material: Material, place: impl Fn(DVec3) -> DVec3) -> Self {
        let cells = |[nx, ny, nz]: [usize; 3]| (0..nx * ny * nz).map(move |k| [k % nx, k / nx % ny, k / nx / ny]);
        let number = |[x, y, z]: [usize; 3]| x + (counts[0] + 1) * (y + (counts[1] + 1) * z);
        let share = |node: [usize; 3]| DVec3::from([0, 1, 2].map(|axis| node[axis] as f64 / counts[axis] as f64));
        let positions: Vec<_> = cells(counts.map(|count| count + 1)).map(|node| place(share(node))).collect();

        let (mut masses, mut quads, mut bricks) = (vec![0.0; positions.len()], Vec::new(), Vec::new());
        for cell in cells(counts) {
            let nodes: [usize; 8] = std::array::from_fn(|k| number([0, 1, 2].map(|axis| cell[axis] + (k >> axis & 1))));
            let points = std::array::from_fn(|index| GaussPoint::new(&nodes.map(|node| positions[node]), index));
            nodes.iter().zip(&points).for_each(|(&node, point)| masses[node] += material.density * point.volume);
            bricks.push((nodes, points));

            let is_skin = |&face: &usize| cell[face / 2] == [0, counts[face / 2] - 1][face % 2];
            quads.extend((0..6).filter(is_skin).map(|face| FACES[face].map(|corner| nodes[corner] as u32)));
        }

        let Material { young, poisson, .. } = material;
        let shear = 0.5 * young / (1.0 + poisson);
        let lame = [2.0 * shear * poisson / (1.0 - 2.0 * poisson), shear];
        Self { velocities: vec![DVec3::ZERO; positions.len()], positions, masses, quads, bricks, lame }
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
    }

    /// Adds the elastic force on each node, and returns the strain energy.
    pub fn add_elastic_forces(&self, forces: &mut [DVec3]) -> f64 {
        let ([lambda, mu], mut energy) = (self.lame, 0.0);
        let trace = |matrix: DMat3| matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z;
        for (nodes, points) in &self.bricks {
            let corners = nodes.map(|node| self.positions[node] - self.positions[nodes[0]]);
            for GaussPoint { gradients, volume } in points {
                // Green's strain gives the second Piola-Kirchhoff stress, and the first gives the forces.
                let deformation = outer_sum(&corners, gradients);
                let strain = (deformation.transpose() * deformation - DMat3::IDENTITY) * 0.5;
                let stress = DMat3::IDENTITY * (lambda * trace(strain)) + strain * (2.0 * mu);
                energy += 0.5 * volume * trace(stress * strain);

                let traction = deformation * stress * *volume;
                nodes.iter().zip(gradients).for_each(|(&node, &gradient)| forces[node] -= traction * gradient);
            }
        }
        energy
    }

    /// The mean of a value at the nodes, by mass.
    pub fn mean(&self, values: &[DVec3]) -> DVec3 {
        values.iter().zip(&self.masses).map(|(&value, &mass)| value * mass).sum::<DVec3>()
            / self.masses.iter().sum::<f64>()
    }

    pub fn kinetic_energy(&self) -> f64 {
        self.velocities.iter().zip(&self.masses).map(|(velocity, mass)| 0.5 * mass * velocity.length_squared()).sum()
    }
}
