//! Cables against closed forms and brute force.

mod bodies;
mod brute;
mod cables;
mod input;
