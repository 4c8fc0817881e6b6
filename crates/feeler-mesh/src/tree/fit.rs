//! Makes boxes and cones to measure, from the bottom up.

use super::{BoxNode, Item, Pack, Tree};
use crate::lanes::{Row, Rows, TINY, Wide, lane, load, set_lane, sine, span, splat};
use crate::thresholds::{CANCELLED_SQ, CORNER_ERROR, COSINE_SLACK};
use crate::topology::Surface;
use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};
use glam::Vec3;
use std::ops::Range;

/// What decides the axes of eight items: the mean and covariance of their corners, and the sum of their normals.
#[derive(Clone, Copy, Default)]
struct Moments {
    mean: Rows,
    /// xx, yy and zz.
    squares: Rows,
    /// yz, zx and xy.
    products: Rows,
    normal: Rows,
}

/// The same of one item.
struct Moment([Vec3; 4]);

impl Moments {
    #[inline(always)]
    fn set(&mut self, at: usize, Moment([mean, squares, products, normal]): Moment) {
        set_lane(&mut self.mean, at, mean);
        set_lane(&mut self.squares, at, squares);
        set_lane(&mut self.products, at, products);
        set_lane(&mut self.normal, at, normal);
    }

    /// The moments of the first `count` items together.
    #[inline(always)]
    fn merged<S: Simd>(&self, simd: S, count: usize) -> Moment {
        let weight =
            mask32x8::from_bitmask(simd, (1 << count) - 1).select(splat(simd, 1.0 / count as f32), splat(simd, 0.0));
        let means = Wide::load(simd, &self.mean);
        let mean = (means * weight).sum();
        let (mut squares, mut products) = (Wide::load(simd, &self.squares), Wide::load(simd, &self.products));
        add_outer_product(means - Wide::splat(simd, mean), &mut squares, &mut products);
        Moment([
            mean,
            (squares * weight).sum(),
            (products * weight).sum(),
            (Wide::load(simd, &self.normal) * weight).sum(),
        ])
    }
}

#[inline(always)]
fn add_outer_product<S: Simd>(v: Wide<S>, squares: &mut Wide<S>, products: &mut Wide<S>) {
    *squares = Wide { x: v.x.mul_add(v.x, squares.x), y: v.y.mul_add(v.y, squares.y), z: v.z.mul_add(v.z, squares.z) };
    *products =
        Wide { x: v.y.mul_add(v.z, products.x), y: v.z.mul_add(v.x, products.y), z: v.x.mul_add(v.y, products.z) };
}

impl Pack {
    /// Brings the normals up to date with the corners. Returns six times the volume between each and the origin.
    #[inline(always)]
    pub(super) fn update_normals<S: Simd>(&mut self, simd: S) -> f32x8<S> {
        let [a, b, c] = Wide::load_three(simd, &self.corners);
        let (u, v) = (b - a, c - a);
        let cross = u.cross(v);
        let inverse = cross.length().recip();
        let sides = u.abs() + v.abs();
        self.normal = (cross * inverse).rows();
        self.normal_error =
            ((sides.x + sides.y + sides.z + CORNER_ERROR) * inverse).mul_add(CORNER_ERROR, COSINE_SLACK).to_array();
        cross.dot(a)
    }

    #[inline(always)]
    fn moment<S: Simd>(&self, simd: S) -> Moment {
        let [a, b, c] = Wide::load_three(simd, &self.corners);
        let mean = (a + b + c).sum() * (1.0 / 24.0);
        let (center, zero) = (Wide::splat(simd, mean), Wide::splat(simd, Vec3::ZERO));
        let (mut squares, mut products) = (zero, zero);
        add_outer_product(a - center, &mut squares, &mut products);
        add_outer_product(b - center, &mut squares, &mut products);
        add_outer_product(c - center, &mut squares, &mut products);
        let normal = Wide::load(simd, &self.normal).sum();
        Moment([mean, squares.sum() * (1.0 / 24.0), products.sum() * (1.0 / 24.0), normal])
    }

    /// For each lane, a lower bound of the cosine between its normal and `axis`.
    #[inline(always)]
    pub(crate) fn cosines<S: Simd>(&self, simd: S, axis: Wide<S>) -> f32x8<S> {
        Wide::load(simd, &self.normal).dot(axis) - load(simd, &self.normal_error)
    }
}

/// One Jacobi rotation of axes `p` and `q`, whose covariance with each other is `pq`, and with the third `pr` and `qr`.
#[inline(always)]
fn rotate<S: Simd>([pp, qq, pq, pr, qr]: [&mut f32x8<S>; 5], p: &mut Wide<S>, q: &mut Wide<S>) {
    let half_difference = (*qq - *pp) * 0.5;
    let root = half_difference.mul_add(half_difference, pq.mul_add(*pq, TINY)).sqrt();
    let tan = *pq / (half_difference + root.copysign(half_difference));
    let cos = tan.mul_add(tan, 1.0).sqrt().recip();
    let sin = tan * cos;
    (*pp, *qq, *pq) = (*pp - tan * *pq, *qq + tan * *pq, *pq * 0.0);
    (*pr, *qr) = (cos * *pr - sin * *qr, sin * *pr + cos * *qr);
    (*p, *q) = ((*p * cos).along(*q, -sin), (*q * cos).along(*p, sin));
}

impl BoxNode {
    /// Takes the principal axes for the boxes, and the mean normal for the cones.
    #[inline(always)]
    fn orient<S: Simd>(&mut self, simd: S, moments: &Moments) {
        let squares = Wide::load(simd, &moments.squares);
        let scale = (squares.x + squares.y + squares.z + TINY).recip();
        let Wide { x: mut xx, y: mut yy, z: mut zz } = squares * scale;
        let Wide { x: mut yz, y: mut zx, z: mut xy } = Wide::load(simd, &moments.products) * scale;
        let [mut x, mut y, mut z] = Wide::splat_three(simd, &Vec3::AXES);
        // Two sweeps leave the axes within about a degree. More would drive the products into slow subnormal numbers.
        for _ in 0..2 {
            rotate([&mut xx, &mut yy, &mut xy, &mut zx, &mut yz], &mut x, &mut y);
            rotate([&mut yy, &mut zz, &mut yz, &mut xy, &mut zx], &mut y, &mut z);
            rotate([&mut zz, &mut xx, &mut zx, &mut yz, &mut xy], &mut z, &mut x);
        }
        let x = x.normalized();
        let y = y.along(x, -y.dot(x)).normalized();
        self.axes = [x.rows(), y.rows(), x.cross(y).rows()];
        let normal = Wide::load(simd, &moments.normal);
        self.cone_axis = Wide::choose(normal.dot(normal).simd_gt(CANCELLED_SQ), normal.normalized(), x).rows();
    }

    /// The extent of packs along the axes of one lane.
    #[inline(always)]
    pub(super) fn extent<S: Simd>(&self, simd: S, at: usize, packs: &[Pack]) -> (Vec3, Vec3) {
        let axes =
            Wide::splat_three(simd, &[lane(&self.axes[0], at), lane(&self.axes[1], at), lane(&self.axes[2], at)]);
        let (mut low, mut high) = (Wide::splat(simd, Vec3::MAX), Wide::splat(simd, Vec3::MIN));
        for pack in packs {
            let corners = Wide::load_three(simd, &pack.corners);
            let (x, y, z) = (span(&corners, axes[0]), span(&corners, axes[1]), span(&corners, axes[2]));
            low = low.min(Wide { x: x.0, y: y.0, z: z.0 });
            high = high.max(Wide { x: x.1, y: y.1, z: z.1 });
        }
        (low.lowest(), high.highest())
    }

    /// Lower bounds of the cosine of the widest angle between `axis` and the cone of each lane.
    #[inline(always)]
    pub(super) fn cosines<S: Simd>(&self, simd: S, axis: Vec3) -> f32x8<S> {
        let own = load(simd, &self.cone_cos);
        let between = Wide::load(simd, &self.cone_axis).dot(Wide::splat(simd, axis)) - COSINE_SLACK;
        let sum = own * between - sine(own) * sine(between) - COSINE_SLACK;
        own.min(between).simd_gt(0.0).select(sum, splat(simd, -1.0))
    }
}

/// The cosines of the chosen lanes, and 1 in the others.
#[inline(always)]
pub(super) fn chosen<S: Simd>(simd: S, values: f32x8<S>, lanes: u32) -> f32x8<S> {
    mask32x8::from_bitmask(simd, u64::from(lanes)).select(values, splat(simd, 1.0))
}

impl Tree {
    /// The indices of the items of `level` within a subtree.
    pub(super) fn items_below(&self, item: Item, level: usize) -> Range<usize> {
        let shift = 3 * (item.level() - level);
        item.index() << shift..((item.index() + 1) << shift).min(self.levels[level].count)
    }

    /// Copies every corner from the surface, and fits every bound.
    pub(super) fn fit_all(&mut self, surface: &Surface) {
        let points: Vec<Vec3> = surface.vertices.iter().map(|&vertex| self.local(vertex)).collect();
        for (pack, triangles) in self.packs.iter_mut().zip(self.order.chunks_exact(8)) {
            for (at, &triangle) in triangles.iter().enumerate() {
                for (corner, &vertex) in pack.corners.iter_mut().zip(&surface.triangles[triangle as usize]) {
                    set_lane(corner, at, points[vertex as usize]);
                }
            }
        }
        self.fit(self.root());
    }

    /// Fits the bounds within a subtree to the corners in its packs. Its own box keeps its axes, unless it is the root.
    pub(super) fn fit(&mut self, item: Item) {
        dispatch!(Level::new(), simd => self.fit_with(simd, item));
    }

    #[inline(always)]
    fn fit_with<S: Simd>(&mut self, simd: S, item: Item) {
        let levels = if item == self.root() { item.level() + 1 } else { item.level() };
        // One pass over the packs: a node is fitted as soon as its last item is complete, while its packs are in cache.
        let mut open = [Moments::default(); super::MAX_LEVELS];
        let mut six_volumes = 0.0;
        for pack in self.packs_of(item) {
            let volumes = self.packs[pack].update_normals(simd);
            let own = mask32x8::from_bitmask(simd, u64::from(self.lanes_of(pack)));
            six_volumes += f64::from(own.select(volumes, splat(simd, 0.0)).reduce_sum());
            let (mut moment, mut index) = (self.packs[pack].moment(simd), pack);
            for (level, moments) in open.iter_mut().enumerate().take(levels) {
                moments.set(index % 8, moment);
                if index % 8 < 7 && index + 1 < self.levels[level].count {
                    break;
                }
                self.fit_boxes(simd, level, index / 8, moments);
                (moment, index) = (moments.merged(simd, index % 8 + 1), index / 8);
            }
        }
        if item == self.root() {
            self.six_volumes = six_volumes;
        }
        for pack in self.packs_of(item) {
            self.fit_pack_cone(simd, pack);
        }
        for level in 1..levels {
            for index in self.items_below(item, level) {
                self.fit_cone(simd, Item::new(level, index));
            }
        }
    }

    #[inline(always)]
    fn fit_boxes<S: Simd>(&mut self, simd: S, level: usize, index: usize, moments: &Moments) {
        let all = &mut self.levels[level];
        let node = &mut all.nodes[index];
        node.orient(simd, moments);
        let (mut low, mut high) = ([Row::default(); 3], [Row::default(); 3]);
        let shift = 3 * level;
        for item in 8 * index..(8 * index + 8).min(all.count) {
            let packs = &self.packs[item << shift..((item + 1) << shift).min(self.packs.len())];
            let extent = node.extent(simd, item % 8, packs);
            set_lane(&mut low, item % 8, extent.0);
            set_lane(&mut high, item % 8, extent.1);
            all.wear[item] = 0;
        }
        let (low, high, half) = (Wide::load(simd, &low), Wide::load(simd, &high), splat(simd, 0.5));
        node.half = ((high - low) * half).rows();
        node.center =
            ((high + low) * half).placed(Wide::splat(simd, Vec3::ZERO), &Wide::load_three(simd, &node.axes)).rows();
    }

    /// Where every triangle round a vertex has its normal within a cone narrower than a half-space, the surface there
    /// is a graph of bounded slope, and so is any plane that supports it. Such a cone thus bounds edges and vertices too.
    #[inline(always)]
    fn fit_pack_cone<S: Simd>(&mut self, simd: S, pack: usize) {
        let mut least = splat(simd, -1.0);
        if !self.unbounded[pack] {
            least = splat(simd, 1.0);
            let axis = Wide::splat(simd, lane(&self.levels[0].nodes[pack / 8].cone_axis, pack % 8));
            for &entry in self.ring(pack) {
                least = least.min(chosen(simd, self.packs[(entry >> 8) as usize].cosines(simd, axis), entry & 0xff));
            }
        }
        self.levels[0].nodes[pack / 8].cone_cos[pack % 8] = least.reduce_min().max(-1.0);
    }

    /// Fits the cone of a subtree to those of its children. Returns whether it got wider.
    #[inline(always)]
    pub(super) fn fit_cone<S: Simd>(&mut self, simd: S, item: Item) -> bool {
        let (level, node, at) = (item.level(), item.index() / 8, item.index() % 8);
        let (children, lanes) = self.node_below(item);
        let cosines = children.cosines(simd, lane(&self.levels[level].nodes[node].cone_axis, at));
        let cosine = chosen(simd, cosines, lanes).reduce_min();
        cosine < std::mem::replace(&mut self.levels[level].nodes[node].cone_cos[at], cosine)
    }
}
