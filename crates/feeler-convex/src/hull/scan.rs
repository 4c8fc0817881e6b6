//! The farthest of a few vertices: all are projected, four to an instruction and without a branch.
//!
//! Each height carries its vertex's index in its last bits, so one maximum finds both. That takes a third off the wait
//! for the answer, and confuses only heights within 32 units in the last place, which `ROUND_OFF` allows for. No
//! operation is fused, so every instruction set gives the same bits.

use fearless_simd::{f64x4, prelude::*, u64x4};
use feeler_geom::{DMat3, DVec3};

/// `N` blocks of four vertices, by coordinate. Spare places repeat the first vertex.
#[repr(align(32))]
pub(crate) struct Columns<const N: usize> {
    coordinates: [[[f64; 4]; 3]; N],
    indices: [[u64; 4]; N],
}

impl<const N: usize> Columns<N> {
    pub fn new(vertices: &[DVec3]) -> Self {
        use std::array::from_fn;
        let indices: [[usize; 4]; N] =
            from_fn(|block| from_fn(|k| 4 * block + k).map(|i| if i < vertices.len() { i } else { 0 }));
        Self {
            coordinates: indices.map(|block| from_fn(|axis| block.map(|i| vertices[i][axis]))),
            indices: indices.map(|block| block.map(|i| i as u64)),
        }
    }

    /// The images of the vertices under a linear map.
    #[inline(always)]
    pub fn mapped<S: Simd>(&self, simd: S, map: DMat3) -> Self {
        let mut coordinates = self.coordinates;
        for block in &mut coordinates {
            let [x, y, z] = [0, 1, 2].map(
                #[inline(always)]
                |axis| f64x4::load_array(simd, block[axis]),
            );
            for (axis, column) in block.iter_mut().enumerate() {
                *column = (x * map.x_axis[axis] + y * map.y_axis[axis] + z * map.z_axis[axis]).to_array();
            }
        }
        Self { coordinates, indices: self.indices }
    }

    #[inline(always)]
    pub fn vertex(&self, index: usize) -> DVec3 {
        let [x, y, z] = &self.coordinates[index / 4 % N];
        DVec3::new(x[index % 4], y[index % 4], z[index % 4])
    }

    #[inline(always)]
    pub fn farthest<S: Simd>(&self, simd: S, direction: DVec3) -> usize {
        let index_bits = 4 * N as u64 - 1;
        let mut tops = [f64x4::splat(simd, 0.0); N];
        for ((top, [x, y, z]), indices) in tops.iter_mut().zip(&self.coordinates).zip(&self.indices) {
            let heights = f64x4::load_array_ref(simd, x) * direction.x
                + f64x4::load_array_ref(simd, y) * direction.y
                + f64x4::load_array_ref(simd, z) * direction.z;
            *top = f64x4::from_bits(heights.to_bits() & !index_bits | u64x4::load_array_ref(simd, indices));
        }
        let mut width = N;
        while width > 1 {
            width /= 2;
            for k in 0..width {
                tops[k] = tops[k].max(tops[k + width]);
            }
        }
        (tops[0].reduce_max().to_bits() & index_bits) as usize
    }
}
