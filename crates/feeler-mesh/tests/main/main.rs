//! Meshes against brute force and closed forms.

mod brute;
mod crossings;
mod deformation;
mod distance;
mod interpenetration;
mod minima;
mod resting;
mod shapes;
mod topology;
