//! In rapier, under gravity: a tilted chamfered peg finds a hole with 0.05 mm of clearance and slides home, and a ball
//! rolls round a bearing race. Each runs on the exact parts, and then on tessellations with rapier's own colliders.
//!
//! Lengths are in millimetres. Every outcome is measured by a closed form that uses neither engine.

mod ball;
mod peg;

use feeler_brep::Solid;
use feeler_parry::{Dispatcher, ExactShape};
use rapier3d_f64::prelude::*;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const GRAVITY: f64 = 9810.0;
const STEPS_PER_SECOND: f64 = 4000.0;
/// How far the triangles may lie from the exact faces.
const DEFLECTION: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Colliders {
    Exact,
    Tessellated,
}

impl Colliders {
    fn name(self) -> &'static str {
        if self == Self::Exact { "exact, by Feeler" } else { "meshes, by rapier" }
    }

    /// Rapier's best for a tessellated part is a hull if it is convex, and else a mesh without internal edges.
    fn of(self, solid: &Solid, convex: bool) -> Outcome<ColliderBuilder> {
        if self == Self::Exact {
            return Ok(ColliderBuilder::new(ExactShape::from_solid(solid)?.into()));
        }
        let mesh = solid.tessellate(DEFLECTION)?;
        if convex {
            return Ok(ColliderBuilder::convex_hull(mesh.vertices()).ok_or("the part has no hull")?);
        }
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
        Ok(ColliderBuilder::trimesh_with_flags(mesh.vertices().to_vec(), mesh.triangles().to_vec(), flags)?)
    }

    fn world(self, dispatcher: &Dispatcher) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::NEG_Z * GRAVITY;
        world.narrow_phase.set_query_dispatcher(dispatcher.clone());
        let stiff = SpringCoefficients::new(0.5 * STEPS_PER_SECOND, 5.0);
        world.integration_parameters = IntegrationParameters {
            dt: STEPS_PER_SECOND.recip(),
            // Rapier's defaults are for bodies of about a metre, and allow them to sink by 5 mm.
            length_unit: 10.0,
            normalized_allowed_linear_error: 5e-5,
            normalized_prediction_distance: 0.05,
            contact_softness: stiff,
            static_contact_softness: stiff,
            num_solver_iterations: 8,
            contact_clustering: self == Self::Tessellated,
            contact_recycling: false,
            ..IntegrationParameters::default()
        };
        world
    }
}

fn part(step: &[u8]) -> Outcome<Solid> {
    Ok(feeler_step::Reader::new().read_bytes(step)?.solids()[0].clone())
}

fn main() -> Outcome<()> {
    let both = [Colliders::Exact, Colliders::Tessellated];
    peg::compare(&both)?;
    ball::compare(&both)
}

#[test]
fn the_peg_slides_home() -> Outcome<()> {
    peg::compare(&[Colliders::Exact])
}

#[test]
fn the_ball_rolls_round() -> Outcome<()> {
    ball::compare(&[Colliders::Exact])
}
