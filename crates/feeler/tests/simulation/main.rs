//! Contacts as a simulator needs them: their derivatives, their continuity, their ids, and queries along motions and rays.

mod continuity;
mod kinematics;
mod motions;
mod overlaps;
mod parts;
mod rays;
mod reduction;
mod resting;
#[cfg(feature = "haptic")]
mod servo;
mod sliding;
mod sunk;
mod work;
