//! The public queries on splines, against closed forms and brute force.

mod brute;
mod pairs;
mod projection;
mod seeds;
mod special;
