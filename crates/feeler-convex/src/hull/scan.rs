//! The farthest of a few vertices: all are projected, four to an instruction and without a branch.
//!
//! No operation is fused, so every instruction set gives the same bits.

use fearless_simd::{f64x4, prelude::*};
use feeler_geom::DVec3;

/// `N` blocks of four vertices, by coordinate. Spare places repeat the first vertex, which wins the tie.
#[repr(align(32))]
pub(super) struct Columns<const N: usize>([[[f64; 4]; 3]; N]);

impl<const N: usize> Columns<N> {
    pub fn new(vertices: &[DVec3]) -> Self {
        use std::array::from_fn;
        Self(from_fn(|block| from_fn(|axis| from_fn(|k| vertices.get(4 * block + k).unwrap_or(&vertices[0])[axis]))))
    }

    #[inline(always)]
    pub fn farthest<S: Simd>(&self, simd: S, direction: DVec3) -> usize {
        let mut heights = [f64x4::splat(simd, 0.0); N];
        for (height, [x, y, z]) in heights.iter_mut().zip(&self.0) {
            *height = f64x4::load_array_ref(simd, x) * direction.x
                + f64x4::load_array_ref(simd, y) * direction.y
                + f64x4::load_array_ref(simd, z) * direction.z;
        }
        let (mut tops, mut width) = (heights, N);
        while width > 1 {
            width /= 2;
            for k in 0..width {
                tops[k] = tops[k].max(tops[k + width]);
            }
        }
        let top = f64x4::splat(simd, tops[0].reduce_max());
        let mut at_top = 0;
        for (block, height) in heights.iter().enumerate() {
            at_top |= height.simd_eq(top).to_bitmask() << (4 * block);
        }
        at_top.trailing_zeros() as usize % (4 * N)
    }
}
