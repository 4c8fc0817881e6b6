//! Each kind of shape against an exact box and an exact ball, beside parry's answers for its own cuboid and ball.

use super::kinds::{self, Kind};
use super::rapier::parry::query::{
    ClosestPoints, ContactManifold, DefaultQueryDispatcher as Parry, NonlinearRigidMotion, PersistentQueryDispatcher,
    QueryDispatcher, ShapeCastHit, ShapeCastOptions,
};
use super::*;
use feeler_geom::Rng;

const POSES: usize = 8;
/// A length that is large beside parry's errors, and small beside the shapes.
const NUDGE: Real = 0.02;

/// One kind and one twin. Every query of ours is asked both ways round.
struct Case<'a> {
    kind: &'a Kind,
    exact: &'a dyn Shape,
    native: &'a dyn Shape,
    ours: &'a Dispatcher,
    oracle: &'a dyn Fn(feeler_brep::Pose) -> f64,
}

impl Case<'_> {
    fn shape(&self) -> &dyn Shape {
        &*self.kind.shape
    }

    fn expected(&self, pose: &Pose) -> Real {
        (self.oracle)(ours::pose_from_parry(pose).unwrap()) as Real
    }

    #[track_caller]
    fn close(&self, what: &str, found: Real, expected: Real, tolerance: Real) {
        let (kind, twin) = (self.kind.name, self.native.shape_type());
        assert!((found - expected).abs() <= tolerance, "{kind} and {twin:?}, {what}: {found}, not {expected}");
    }

    /// The points must be on the two skins, and as far apart along the normals as is claimed.
    #[track_caller]
    fn witnesses(&self, what: &str, pose: &Pose, points: [Vector; 2], normals: [Vector; 2], gap: Real) {
        self.close(what, (points[0] + normals[0] * gap).distance(pose * points[1]), 0.0, TOLERANCE);
        self.close(what, normals[0].dot(pose.rotation * normals[1]), -1.0, TOLERANCE);
        self.close(what, self.kind.reference.distance_to_local_point(points[0], true), 0.0, COARSE);
        self.close(what, self.native.distance_to_local_point(points[1], false), 0.0, TOLERANCE);
    }

    fn at_rest(&self, pose: &Pose) {
        let (ours, back, gap) = (self.ours, pose.inverse(), self.expected(pose));
        let distances = [ours.distance(pose, self.shape(), self.exact), ours.distance(&back, self.exact, self.shape())];
        distances.iter().for_each(|it| self.close("distance", it.unwrap().distance, gap.max(0.0), TOLERANCE));

        let meets = Parry.intersection_test(pose, &*self.kind.reference, self.native).unwrap().intersecting;
        assert_eq!(
            ours.intersection_test(pose, self.shape(), self.exact).unwrap().intersecting,
            meets,
            "{}",
            self.kind.name
        );
        assert_eq!(ours.intersection_test(&back, self.exact, self.shape()).unwrap().intersecting, meets);

        match ours.closest_points(pose, self.shape(), self.exact, gap.max(0.0) + NUDGE).unwrap() {
            ClosestPoints::WithinMargin(a, b) => self.close("closest points", a.distance(pose * b), gap, TOLERANCE),
            other => assert!(other == ClosestPoints::Intersecting && gap <= 0.0, "{}: {other:?}", self.kind.name),
        }
        if gap > NUDGE {
            assert_eq!(ours.closest_points(&back, self.exact, self.shape(), gap - NUDGE), Ok(ClosestPoints::Disjoint));
            assert_eq!(ours.contact(pose, self.shape(), self.exact, gap - NUDGE), Ok(None));
            assert!(self.manifolds(pose, gap - NUDGE).is_empty());
        }
    }

    fn manifolds(&self, pose: &Pose, prediction: Real) -> Vec<ContactManifold<(), ()>> {
        let mut manifolds = Vec::new();
        self.ours.contact_manifolds(pose, self.shape(), self.exact, prediction, &mut manifolds, &mut None).unwrap();
        manifolds
    }

    fn contacts(&self, pose: &Pose) {
        let gap = self.expected(pose);
        let prediction = gap.max(0.0) + NUDGE;

        // Of a composite, parry gives the depth in one piece, whose rim may be the nearest way out. The whole is no less
        // deep than that, and no deeper than it has been pushed in.
        let in_pieces = gap <= 0.0 && !self.kind.reference.is_convex();
        let (gap, tolerance) = match gap > 0.0 {
            true => (gap, TOLERANCE),
            false if in_pieces => (0.5 * (gap - NUDGE), 0.5 * (gap + NUDGE) + COARSE),
            false => (gap, COARSE),
        };
        let forth = self.ours.contact(pose, self.shape(), self.exact, prediction).unwrap().unwrap();
        let back = self.ours.contact(&pose.inverse(), self.exact, self.shape(), prediction).unwrap().unwrap();
        for it in [forth, back.flipped()] {
            self.close("contact", it.dist, gap, tolerance);
            self.witnesses("contact", pose, [it.point1, it.point2], [it.normal1, it.normal2], it.dist);
            self.subshape(it.subshape1, it.point1, it.dist);
        }

        let manifolds = self.manifolds(pose, prediction);
        let deepest = manifolds.iter().min_by(|a, b| a.points[0].dist.total_cmp(&b.points[0].dist));
        let deepest = deepest.unwrap_or_else(|| panic!("{} has no manifold at {pose:?}", self.kind.name));
        self.close("manifold", deepest.points[0].dist, gap, tolerance);
        manifolds.iter().for_each(|it| self.subshape(it.subshape1, it.points[0].local_p1, deepest.points[0].dist));
    }

    /// The piece that is named must hold the point. In an overlap that may have slid along the piece's plane.
    #[track_caller]
    fn subshape(&self, id: u32, point: Vector, gap: Real) {
        let mut off = if id == 0 { 0.0 } else { Real::MAX };
        if let Some(composite) = self.shape().as_composite_shape() {
            composite.map_part_at(id, &mut |pose, part, _| {
                off = part.distance_to_point(pose.unwrap_or(&Pose::IDENTITY), point, true);
            });
        } else if let Some(field) = self.shape().as_heightfield() {
            off = field.triangle_at_id(id).unwrap().distance_to_local_point(point, true);
        } else if let Some(voxels) = self.shape().as_voxels() {
            off = voxels.voxel_aabb(voxels.voxel_at_flat_id(id).unwrap()).distance_to_local_point(point, true);
        }
        self.close("subshape", off, 0.0, COARSE + (-gap).max(0.0));
    }

    /// Casts from a pose that is clear, and returns the pose of the hit.
    fn cast(&self, pose: &Pose, velocity: Vector, target_distance: Real) -> Option<Pose> {
        let options = ShapeCastOptions { target_distance, ..Default::default() };
        let expected = Parry.cast_shapes(pose, velocity, &*self.kind.reference, self.native, options).unwrap();
        let forth = self.ours.cast_shapes(pose, velocity, self.shape(), self.exact, options).unwrap();
        let against = -(pose.rotation.inverse() * velocity);
        let back = self.ours.cast_shapes(&pose.inverse(), against, self.exact, self.shape(), options).unwrap();
        let moved = |time: Real| Pose::from_parts(pose.translation + velocity * time, pose.rotation);
        for hit in [forth, back.map(ShapeCastHit::swapped)] {
            self.hit("cast", hit, expected, target_distance, &moved);
        }
        forth.map(|hit| moved(hit.time_of_impact))
    }

    fn swing(&self, pose: &Pose, velocity: Vector, spin: Vector) {
        let (still, swing) =
            (NonlinearRigidMotion::identity(), NonlinearRigidMotion::new(*pose, Vector::X * 0.1, velocity, spin));
        let expected = Parry.cast_shapes_nonlinear(&still, &*self.kind.reference, &swing, self.native, 0.0, 3.0, true);
        let forth = self.ours.cast_shapes_nonlinear(&still, self.shape(), &swing, self.exact, 0.0, Real::MAX, true);
        let back = self.ours.cast_shapes_nonlinear(&swing, self.exact, &still, self.shape(), 0.0, 3.0, true);
        for hit in [forth.unwrap(), back.unwrap().map(ShapeCastHit::swapped)] {
            self.hit("nonlinear cast", hit, expected.unwrap(), 0.0, &|time| swing.position_at_time(time));
        }
    }

    /// Parry's time is poor where the shapes graze, so the hit is judged by parry's gaps: it has the target distance,
    /// and parry's own hit is no clearly earlier one.
    #[track_caller]
    fn hit(
        &self,
        what: &str,
        hit: Option<ShapeCastHit>,
        expected: Option<ShapeCastHit>,
        gap: Real,
        moved: &dyn Fn(Real) -> Pose,
    ) {
        let time = hit.map_or(Real::MAX, |hit| hit.time_of_impact);
        if let Some(earlier) = expected.map(|it| it.time_of_impact + NUDGE).filter(|&earlier| earlier < time) {
            self.close(what, self.expected(&moved(earlier)).min(gap), gap, COARSE);
        }
        if let Some(hit) = hit {
            self.close(what, self.expected(&moved(time)), gap, COARSE);
            self.witnesses(what, &moved(time), [hit.witness1, hit.witness2], [hit.normal1, hit.normal2], gap);
            self.subshape(hit.subshape1, hit.witness1, gap);
        }
    }
}

#[test]
fn every_query_agrees_with_parry_for_every_kind() {
    let (mut rng, ours, twins) = (Rng::new(83), Dispatcher::new(), twins());
    for (kind, twin) in kinds::all().iter().flat_map(|kind| [(kind, 0), (kind, 1)]) {
        let ((exact, native), oracle) = (&twins[twin], crate::double::oracle(kind.name, twin));
        let (case, mut hits) = (Case { kind, exact: &**exact, native: &**native, ours: &ours, oracle: &oracle }, 0);
        for _ in 0..POSES {
            // Above the shape and aimed at it, and anywhere about it.
            let above = feeler_brep::Pose::new(DVec3::Y * 2.2 + rng.in_cube(0.5), rng.rotation()).unwrap();
            let (above, anywhere) = (ours::pose_to_parry(above), ours::pose_to_parry(rng.pose(1.5)));
            let velocity = vector(rng.in_cube(0.3)) - above.translation;
            case.at_rest(&anywhere);
            case.at_rest(&above);
            case.contacts(&above);
            case.swing(&above, velocity, vector(rng.in_cube(2.0)));
            case.cast(&above, velocity, 0.1);

            // Just short of the hit, and just beyond it.
            let Some(hit) = case.cast(&above, velocity, 0.0) else { continue };
            for nudge in [-NUDGE, NUDGE] {
                let pose = Pose::from_parts(hit.translation + velocity.normalize() * nudge, hit.rotation);
                case.at_rest(&pose);
                case.contacts(&pose);
            }
            hits += 1;
        }
        assert!(hits >= POSES / 2, "{}", kind.name);
    }
    assert_eq!(ours.failures(), 0);
}

#[test]
fn a_body_comes_to_rest_on_every_kind_where_that_of_parry_does() {
    let twins = twins();
    for kind in kinds::all() {
        // On a floor it lands askew. On anything else it is held upright, or it would roll off.
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(0.02, 1.3, 0.01)).angular_damping(5.0);
        let body = if kind.is_floor {
            body.rotation(Vector::new(0.1, 0.3, 0.05))
        } else {
            body.lock_rotations().enabled_translations(false, true, false)
        };
        for (exact, native) in &twins {
            let found = World::on(&kind.shape).outcome(body.clone(), exact, 120);
            let expected = World::on(&kind.reference).outcome(body.clone(), native, 120);
            let name = (kind.name, native.shape_type());
            assert!(expected.y > 0.2 && (found.y - expected.y).abs() < 0.01, "{name:?}: {found}, not {expected}");

            // At 60 Hz, parry's cuboid skids by up to 0.2 as it lands, however it started.
            assert!(found.distance(expected) < 0.3, "{name:?}: {found}, not {expected}");
        }
    }
}

#[test]
fn every_kind_that_can_move_comes_to_rest_on_an_exact_floor() {
    let floors = [exact_cuboid(8.0, 0.5, 8.0), SharedShape::cuboid(8.0, 0.5, 8.0)];
    for kind in kinds::all().iter().filter(|kind| !kind.name.contains("half-space")) {
        let aabb = kind.reference.compute_local_aabb();
        let start = RigidBodyBuilder::dynamic().translation(Vector::Y * (0.6 - aabb.mins.y));
        let body = start.additional_mass(1.0).lock_rotations();
        let [found, expected] = floors.each_ref().map(|floor| World::on(floor).outcome(body.clone(), &kind.shape, 60));
        assert!(found.distance(expected) < 0.01, "{}: {found}, not {expected}", kind.name);
        assert!((found.y + aabb.mins.y - 0.5).abs() < 0.01, "{}: {found}", kind.name);
    }
}
