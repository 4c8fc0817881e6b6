//! The simple solids, centred on the origin with their axis along z, and the sheet of one spline.

use crate::raw::{BuildOptions, RawFace, RawSolid, ShellKind};
use crate::{Entity, Solid, SolidError, Surface};
use feeler_geom::{Canonical, DVec2, DVec3, Form, Frame};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

fn checked(name: &'static str, value: f64) -> Result<f64, SolidError> {
    if (1e-30..=1e30).contains(&value) { Ok(value) } else { Err(SolidError::BadDimension { name, value }) }
}

fn whole(surface: Surface, kind: ShellKind) -> Result<Solid, SolidError> {
    let face = RawFace { id: 1, surface, same_sense: true, loops: Vec::new() };
    Solid::build(RawSolid::of_faces(kind, vec![face]), BuildOptions::default())
}

fn whole_canonical(form: Form) -> Result<Solid, SolidError> {
    whole(Surface::Canonical(Canonical { frame: Frame::IDENTITY, form }), ShellKind::Closed)
}

fn straight_sided(corners: &[[f64; 2]]) -> Result<Solid, SolidError> {
    Solid::revolution(&corners.iter().map(|&corner| (DVec2::from(corner), 0.0)).collect::<Vec<_>>())
}

impl Solid {
    /// The solid that a closed profile sweeps round the z axis. See [`RawSolid::revolution`].
    pub fn revolution(profile: &[(DVec2, f64)]) -> Result<Self, SolidError> {
        Self::build(RawSolid::revolution(profile), BuildOptions::default())
    }

    /// The solid bounded by flat polygons. See [`RawSolid::polyhedron`].
    pub fn polyhedron(points: &[DVec3], polygons: &[Vec<usize>]) -> Result<Self, SolidError> {
        Self::build(RawSolid::polyhedron(points, polygons)?, BuildOptions::default())
    }

    /// A box. Its faces 1 to 6 look along -x, +x, -y, +y, -z and +z.
    pub fn cuboid(half_extents: DVec3) -> Result<Self, SolidError> {
        half_extents.to_array().into_iter().try_for_each(|half| checked("half extent", half).map(drop))?;
        let sign = |corner: usize, bit: usize| if corner & bit == 0 { -1.0 } else { 1.0 };
        let corners: Vec<DVec3> =
            (0..8).map(|k| half_extents * DVec3::new(sign(k, 1), sign(k, 2), sign(k, 4))).collect();
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self::polyhedron(&corners, &faces.map(Vec::from))
    }

    /// A ball.
    pub fn sphere(radius: f64) -> Result<Self, SolidError> {
        whole_canonical(Form::Sphere { radius: checked("radius", radius)? })
    }

    /// A cylinder with flat ends. Its faces 1 to 3 are the bottom, the wall and the top.
    pub fn cylinder(half_height: f64, radius: f64) -> Result<Self, SolidError> {
        let (h, r) = (checked("half height", half_height)?, checked("radius", radius)?);
        straight_sided(&[[0.0, -h], [r, -h], [r, h], [0.0, h]])
    }

    /// A cone with its apex at +z. Its faces 1 and 2 are the base and the wall.
    pub fn cone(half_height: f64, radius: f64) -> Result<Self, SolidError> {
        let (h, r) = (checked("half height", half_height)?, checked("radius", radius)?);
        straight_sided(&[[0.0, -h], [r, -h], [0.0, h]])
    }

    /// The points within `radius` of the z axis from `-half_height` to `half_height`, which may be 0.
    pub fn capsule(half_height: f64, radius: f64) -> Result<Self, SolidError> {
        if half_height == 0.0 {
            return Self::sphere(radius);
        }
        let (h, r) = (checked("half height", half_height)?, checked("radius", radius)?);
        let profile = [([0.0, -h - r], FRAC_PI_2), ([r, -h], 0.0), ([r, h], FRAC_PI_2), ([0.0, h + r], 0.0)];
        let mut raw = RawSolid::revolution(&profile.map(|(corner, turn)| (DVec2::from(corner), turn)));
        // The centres of the arcs are known exactly.
        for (face, z) in [(0, -h), (2, h)] {
            let frame = Frame { origin: DVec3::Z * z, ..Frame::IDENTITY };
            raw.shells[0].faces[face].surface =
                Surface::Canonical(Canonical { frame, form: Form::Sphere { radius: r } });
        }
        Self::build(raw, BuildOptions::default())
    }

    /// The points within `minor_radius` of the circle of `major_radius` round the z axis.
    pub fn torus(major_radius: f64, minor_radius: f64) -> Result<Self, SolidError> {
        let (major, minor) = (checked("major radius", major_radius)?, checked("minor radius", minor_radius)?);
        whole_canonical(Form::Torus { major, minor })
    }

    /// An ellipsoid with these radii along x, y and z, as one exact rational spline.
    pub fn ellipsoid(radii: DVec3) -> Result<Self, SolidError> {
        radii.to_array().into_iter().try_for_each(|radius| checked("radius", radius).map(drop))?;
        const SQUARE: [[f64; 2]; 8] =
            [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0], [-1.0, -1.0], [0.0, -1.0], [1.0, -1.0]];
        let control = |k: usize| (DVec2::from(SQUARE[k % 8]), [1.0, FRAC_1_SQRT_2][k % 2]);
        let net = (0..9).map(control).flat_map(|(round, round_weight)| {
            (6..11).map(control).map(move |(up, weight)| ((round * up.x).extend(up.y) * radii, round_weight * weight))
        });
        let (points, weights) = net.unzip();
        let knots =
            [4, 2].map(|quarters: i32| (-1..2 * quarters + 3).map(|k| f64::from((k / 2).clamp(0, quarters))).collect());
        let spline = NurbsSurface::rational([2, 2], knots, points, weights).map_err(|_| SolidError::Geometry {
            entity: Entity::Face(1),
            reason: "its control points are out of range",
        })?;
        whole(Surface::Spline(spline), ShellKind::Closed)
    }

    /// The whole of a spline as a two-sided sheet, which has no inside.
    pub fn sheet(surface: NurbsSurface) -> Result<Self, SolidError> {
        whole(Surface::Spline(surface), ShellKind::Open)
    }
}
