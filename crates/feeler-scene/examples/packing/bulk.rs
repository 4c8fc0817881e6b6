//! The void ratio away from the walls, which loosen the layers next to them.

use crate::pack::Pack;
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use feeler_scene::DVec3;
use std::error::Error;

/// What is left out at each wall: the width of the commonest grain.
const BORDER: f64 = 0.5;
/// The points that are tried in the box of each grain.
const SAMPLES: usize = 400;

/// There is none if the pack is too small to have a middle.
pub fn void_ratio(pack: &Pack) -> Result<Option<f64>, Box<dyn Error>> {
    let (scene, mut rng) = (&pack.world.scene, Rng::new(1));
    let (middle, half) =
        (DVec3::Z * (0.5 * pack.height()), 0.5 * DVec3::new(pack.width, pack.width, pack.height()) - BORDER);

    // Each grain's volume is known, so sampling only finds the share of it that is in the middle.
    let mut solid = 0.0;
    for &grain in &pack.grains {
        let (mesh, pose) = (Mesh::of(scene.shape(grain)?).ok_or("a grain is not a mesh")?, scene.pose(grain)?);
        let bounds = mesh.bounding_box(feeler_scene::Pose::IDENTITY);
        let points = (0..SAMPLES).map(|_| bounds.center() + rng.in_cube(0.5) * bounds.size());
        let inside: Vec<_> = points.filter(|&point| mesh.contains(point)).collect();
        let counted = inside.iter().filter(|&&point| (pose.transform_point(point) - middle).abs().cmplt(half).all());
        solid += mesh.volume() * counted.count() as f64 / inside.len() as f64;
    }
    Ok((half.min_element() > BORDER).then(|| 8.0 * half.element_product() / solid - 1.0))
}
