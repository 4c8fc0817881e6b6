//! The stab has a round tip, and lands of 35 and 40 across. The bore of the receptacle is a row of cones and cylinders,
//! and is 0.1 wider in radius at each land.

use crate::rig::{Task, Waypoint};

pub const OUT: f64 = 165.0;
pub const TWIST_DEGREES: f64 = 30.0;
/// The stab is home at 0, where its collar meets the receptacle. The hand presses on a little.
const PRESSED: f64 = -1.0;

pub const TASK: Task = Task {
    name: "hot stab",
    parts: [include_bytes!("receptacle.step"), include_bytes!("stab.step")],
    margin: 0.0,
    clearance: 0.1,
    route: &[
        Waypoint { seconds: 0.0, height: OUT, degrees: 0.0 },
        Waypoint { seconds: 1.5, height: PRESSED, degrees: 0.0 },
        Waypoint { seconds: 2.0, height: PRESSED, degrees: TWIST_DEGREES },
        Waypoint { seconds: 2.2, height: PRESSED, degrees: TWIST_DEGREES },
        Waypoint { seconds: 2.7, height: PRESSED, degrees: 0.0 },
        Waypoint { seconds: 4.2, height: OUT, degrees: 0.0 },
        Waypoint { seconds: 4.4, height: OUT, degrees: 0.0 },
    ],
};
