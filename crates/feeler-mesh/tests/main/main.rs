//! Meshes against brute force and closed forms.

mod brute;
mod crossings;
mod deformation;
mod distance;
mod fits;
mod flaws;
mod folds;
mod interpenetration;
mod minima;
mod objects;
mod resting;
mod shapes;
mod sheets;
mod topology;
