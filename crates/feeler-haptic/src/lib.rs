//! Forces for a hand that moves one shape against another.
//!
//! [`Springs`] turn contacts into a force and a torque. A [`Servo`] does that a thousand times a second, while its
//! [`Search`] looks for new contacts on another thread. A [`Probe`] feels a surface with a single point, and a
//! [`Recorder`] keeps the collision-free path that the hand has found. Hardware plugs in as a [`Device`].
//!
//! ```
//! use feeler_brep::Solid;
//! use feeler_contact::{DVec3, Pose, Twist};
//! use feeler_haptic::{Servo, Springs};
//!
//! let (table, ball) = (Solid::cuboid(DVec3::new(50.0, 50.0, 5.0))?.shape(), Solid::sphere(10.0)?.shape());
//! // From 0.5 mm away, 2 N for each millimetre.
//! let (mut servo, mut search) = Servo::new(&table, &ball, Springs::new(0.5, 2.0)?, 1.0)?;
//! let pose = Pose::from_translation(DVec3::Z * 15.25)?;
//! search.step_at(pose)?; // Later ones belong on a thread: see `Search::spawn`.
//! let wrench = servo.step(pose, Twist::ZERO);
//! assert!(wrench.force.abs_diff_eq(DVec3::Z * 0.5, 1e-12));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod error;
mod probe;
mod recorder;
mod search;
mod servo;
mod springs;
mod thresholds;

pub use device::{Device, Reading, ScriptedHand};
pub use error::HapticError;
pub use feeler_contact::{Contact, DQuat, DVec3, Pose, Shape, Twist};
pub use probe::{Probe, Touch};
pub use recorder::{Recorded, Recorder};
pub use search::{Search, SearchThread};
pub use servo::Servo;
pub use springs::{Springs, Wrench};
