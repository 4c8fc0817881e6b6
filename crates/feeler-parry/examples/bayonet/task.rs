//! The plug is a cone with a cylindrical end, in 96 faces. Its channel runs along the axis and then 75° round it, and is
//! 6.6 wide for the socket's tooth of 6. The socket's largest radius is 20.2, and that of the plug 19.9 plus its margin.

use crate::rig::{Task, Waypoint};

/// How far the hand pulls on the locked plug.
pub const PULL: f64 = 20.0;
pub const LOCKED_DEGREES: f64 = 60.0;
pub const OUT: f64 = 90.0;

pub const TASK: Task = Task {
    name: "bayonet",
    parts: [include_bytes!("socket.step"), include_bytes!("plug.step")],
    margin: 0.1,
    clearance: 0.2,
    route: &[
        Waypoint { seconds: 0.0, height: OUT, degrees: 0.0 },
        Waypoint { seconds: 1.0, height: 0.0, degrees: 0.0 },
        Waypoint { seconds: 1.2, height: 0.0, degrees: 0.0 },
        Waypoint { seconds: 1.7, height: 0.0, degrees: LOCKED_DEGREES },
        Waypoint { seconds: 2.0, height: PULL, degrees: LOCKED_DEGREES },
        Waypoint { seconds: 2.2, height: PULL, degrees: LOCKED_DEGREES },
        Waypoint { seconds: 2.5, height: 0.0, degrees: LOCKED_DEGREES },
        Waypoint { seconds: 3.0, height: 0.0, degrees: 0.0 },
        Waypoint { seconds: 3.2, height: 0.0, degrees: 0.0 },
        Waypoint { seconds: 4.2, height: OUT, degrees: 0.0 },
        Waypoint { seconds: 4.4, height: OUT, degrees: 0.0 },
    ],
};
