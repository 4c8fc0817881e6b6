//! The public queries on splines and canonical pieces, against closed forms and brute force.

mod brute;
mod canonical;
mod pairs;
mod projection;
mod seeds;
mod special;
