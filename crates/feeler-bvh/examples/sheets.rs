//! Two rippled sheets of triangles slide over each other. Which pairs of triangles may hold a contact?

use feeler_bvh::{Bounds, DVec3, NearPairs, NormalCone, Pose, Step, Tree, descend};

const CELLS: u32 = 40;
const REACH: f64 = 0.5;

/// The triangles of a sheet, whose normals point up if `side` is 1, and down if it is -1.
fn sheet(ripple: f64, side: f64) -> Vec<Bounds> {
    let point = |x: u32, y: u32| {
        let (x, y) = (f64::from(x), f64::from(y));
        DVec3::new(x, y, side * ripple * (0.5 * x).sin() * (0.4 * y).sin())
    };
    let triangle = |[a, b, c]: [DVec3; 3]| {
        let normal = (b - a).cross(c - a).normalize() * side;
        Bounds::around(&[a, b, c], NormalCone::cone(normal, 0.0))
    };
    let cell = |index: u32| {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| point(index % CELLS + x, index / CELLS + y));
        [triangle([a, b, c]), triangle([a, c, d])]
    };
    (0..CELLS * CELLS).flat_map(cell).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut lower, upper) = (Tree::from_iter(sheet(1.0, 1.0)), Tree::from_iter(sheet(1.0, -1.0)));
    let pose_at = |frame: u32| Pose::from_translation(DVec3::new(0.01 * f64::from(frame), 0.0, 2.1));

    // Boxes alone, boxes and cones, and both with the front kept from frame to frame.
    let mut tracked = NearPairs::within(REACH).facing(0.1);
    println!("frame  by boxes: pairs  tests   with cones: pairs  tests   tracked: pairs  tests");
    for frame in 0..5 {
        let (mut boxes, mut cones) = (NearPairs::within(REACH), NearPairs::within(REACH).facing(0.1));
        print!("{frame:5}");
        for near in [&mut boxes, &mut cones, &mut tracked] {
            let count = near.update(&lower, &upper, pose_at(frame)?).len();
            print!("{count:17} {:7}", near.tests());
        }
        println!();
    }

    // The lower sheet flattens. Its tree keeps its shape, and the front notices.
    let flatter = sheet(0.5, 1.0);
    lower.refit(|leaf| flatter[leaf as usize]);
    println!("after a refit: {} pairs", tracked.update(&lower, &upper, pose_at(5)?).len());

    // Any other question is a descent: here, the triangles that lean more than 12° from the vertical.
    let mut steep = 0;
    descend(&lower, lower.root().ok_or("the sheet is empty")?, &mut |node: u32| {
        let normals = lower.bounds(node).normals;
        if NormalCone::about(DVec3::Z, [normals]).high <= 12f64.to_radians() {
            return Step::Skip;
        }
        steep += u32::from(lower.is_leaf(node));
        Step::Open
    });
    println!("{steep} of {} triangles are steep", flatter.len());
    Ok(())
}
