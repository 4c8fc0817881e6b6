//! Every kind of shape that parry has.

use super::rapier::parry::shape::{HeightFieldFlags, Polyline, PolylineFlags};
use super::rapier::parry::utils::Array2;
use super::*;

pub struct Kind {
    pub name: &'static str,
    pub shape: SharedShape,
    /// The same points, in a form of which parry answers every query.
    pub reference: SharedShape,
    /// Whether it has a level top about the y axis.
    pub is_floor: bool,
}

/// A square floor of side 4 in 32 triangles, with the vertex in its middle raised.
pub fn grid(raised: Real) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let vertex = |k: u32| Vector::new((k % 5) as Real - 2.0, if k == 12 { raised } else { 0.0 }, (k / 5) as Real - 2.0);
    let corners = (0..20).filter(|k| k % 5 < 4);
    ((0..25).map(vertex).collect(), corners.flat_map(|k| [[k, k + 5, k + 1], [k + 1, k + 5, k + 6]]).collect())
}

/// A closed cube of side 4, whose floor is at y = 0.
pub fn room(flags: TriMeshFlags) -> SharedShape {
    let (vertices, triangles) = Cuboid::new(Vector::splat(2.0)).to_trimesh();
    let vertices = vertices.into_iter().map(|vertex| vertex + Vector::Y * 2.0).collect();
    SharedShape::trimesh_with_flags(vertices, triangles, flags).unwrap()
}

pub fn all() -> Vec<Kind> {
    let (x, y, z) = (Vector::X, Vector::Y, Vector::Z);
    let mesh = |flags| {
        let (vertices, triangles) = grid(0.001);
        SharedShape::trimesh_with_flags(vertices, triangles, flags).unwrap()
    };
    let corners = [2.0 * x, -x - 2.0 * z, 2.0 * z - x];
    let pyramid = [corners[0], corners[1], corners[2], -y];
    let zigzag = vec![-x - z, Vector::ZERO, z - x, z + x];
    let tile = |along: Real| (at(along, -0.25, 0.0), SharedShape::cuboid(0.5, 0.25, 1.0));
    let (floors, others) = (
        [
            ("cuboid", SharedShape::cuboid(1.0, 0.5, 1.5)),
            ("flat cuboid", SharedShape::cuboid(5.0, 0.0, 5.0)),
            ("round cuboid", SharedShape::round_cuboid(1.0, 0.3, 1.5, 0.2)),
            ("flat round cuboid", SharedShape::round_cuboid(1.0, 0.0, 1.5, 0.1)),
            ("cylinder", SharedShape::cylinder(0.5, 1.0)),
            ("disc", SharedShape::cylinder(0.0, 1.0)),
            ("round cylinder", SharedShape::round_cylinder(0.4, 1.0, 0.1)),
            ("triangle", SharedShape::triangle(corners[0], corners[1], corners[2])),
            ("round triangle", SharedShape::round_triangle(corners[0], corners[1], corners[2], 0.1)),
            ("polyhedron", SharedShape::convex_hull(&pyramid).unwrap()),
            ("round polyhedron", SharedShape::round_convex_hull(&pyramid, 0.1).unwrap()),
            ("mesh with a raised vertex", mesh(TriMeshFlags::empty())),
            ("mesh with fixed inner edges", mesh(TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)),
            ("deformable mesh", mesh(TriMeshFlags::DEFORMABLE)),
            ("room", room(TriMeshFlags::empty())),
            ("oriented room", room(TriMeshFlags::ORIENTED)),
            (
                "compound",
                SharedShape::compound(vec![tile(-0.5), tile(0.5), (at(1.0, 0.5, 0.0), SharedShape::ball(0.3))]),
            ),
        ],
        [
            ("ball", SharedShape::ball(0.8)),
            ("capsule", SharedShape::capsule(-0.5 * x, 0.5 * x, 0.4)),
            ("segment", SharedShape::segment(-x, x)),
            ("cone", SharedShape::cone(0.6, 0.8)),
            ("round cone", SharedShape::round_cone(0.5, 0.6, 0.2)),
            ("polyline", SharedShape::polyline(zigzag.clone(), None)),
            ("deformable polyline", SharedShape::new(Polyline::with_flags(zigzag, None, PolylineFlags::DEFORMABLE))),
        ],
    );
    let kind =
        |is_floor| move |(name, shape): (_, SharedShape)| Kind { name, reference: shape.clone(), shape, is_floor };
    let mut kinds: Vec<_> = floors.into_iter().map(kind(true)).chain(others.into_iter().map(kind(false))).collect();

    let mut floor = |name, shape, reference| kinds.push(Kind { name, shape, reference, is_floor: true });
    let (ground, slab) = (SharedShape::halfspace(y), (at(0.0, -8.0, 0.0), SharedShape::cuboid(16.0, 8.0, 16.0)));
    let post = (at(1.0, 0.5, 0.0), SharedShape::cuboid(0.2, 0.5, 0.2));
    floor("half-space", ground.clone(), SharedShape::compound(vec![slab.clone()]));
    let with_ground = SharedShape::compound(vec![(Pose::IDENTITY, ground), post.clone()]);
    floor("compound with a half-space", with_ground, SharedShape::compound(vec![slab, post]));

    let heights = Array2::from_fn(5, 5, |row, column| if row == 0 || column == 4 { 0.5 } else { 0.0 });
    let field = HeightField::with_flags(heights, Vector::new(4.0, 1.0, 4.0), HeightFieldFlags::empty());
    let (vertices, triangles) = field.to_trimesh();
    floor("height field", SharedShape::new(field), SharedShape::trimesh(vertices, triangles).unwrap());

    let cells: Vec<_> =
        (0..16).map(|k| IVector::new(k % 4 - 2, -1, k / 4 - 2)).chain([IVector::new(1, 0, 1)]).collect();
    let voxels = Voxels::new(Vector::splat(0.75), &cells);
    let cube = |&cell| (Pose::from_translation(voxels.voxel_center(cell)), SharedShape::cuboid(0.375, 0.375, 0.375));
    let cubes = SharedShape::compound(cells.iter().map(cube).collect());
    floor("voxels", SharedShape::new(voxels), cubes);
    kinds
}
