//! Fits a Laguerre tessellation to a voxel scan of a polycrystal (Montanari, chapter 6).
//!
//! Cell i holds the points x whose power |x - seed|² - weight is least for site i. The objective is the root of the
//! summed squared distances from each grain's boundary voxels to its cell. A nearest point is a weighted mean of the
//! cell's corners, and each corner follows three planes, so the kernel's weights give the exact gradient and
//! Levenberg-Marquardt does the rest.
//!
//! Run it with `cargo run --release -p feeler-convex --example microstructure`.

use feeler_convex::{Convex, DVec3, Pose, point_distances};
use feeler_geom::DMat3;

const GRAINS: usize = 30;
/// Voxels along each side of the unit cube.
const SIDE: usize = 48;
/// Three coordinates and a weight for each site.
const UNKNOWNS: usize = 4 * GRAINS;

#[derive(Clone, Copy)]
struct Site {
    seed: DVec3,
    weight: f64,
}

impl Site {
    fn power(&self, x: DVec3) -> f64 {
        x.distance_squared(self.seed) - self.weight
    }
}

fn voxel(index: usize) -> DVec3 {
    (DVec3::new((index % SIDE) as f64, (index / SIDE % SIDE) as f64, (index / (SIDE * SIDE)) as f64) + 0.5)
        / SIDE as f64
}

/// The grain of each voxel.
fn scan(sites: &[Site]) -> Vec<usize> {
    let grain =
        |x: DVec3| (1..GRAINS).fold(0, |best, i| if sites[i].power(x) < sites[best].power(x) { i } else { best });
    (0..SIDE.pow(3)).map(|index| grain(voxel(index))).collect()
}

/// For each grain, its voxels that have a neighbour in another.
fn boundaries(labels: &[usize]) -> Vec<Vec<DVec3>> {
    let mut found = vec![Vec::new(); GRAINS];
    for (index, &grain) in labels.iter().enumerate() {
        let differs = |stride: usize| {
            let along = index / stride % SIDE;
            (along > 0 && labels[index - stride] != grain) || (along + 1 < SIDE && labels[index + stride] != grain)
        };
        if [1, SIDE, SIDE * SIDE].into_iter().any(differs) {
            found[grain].push(voxel(index));
        }
    }
    found
}

/// A corner of a cell, with its three planes: a neighbouring site's number, or `GRAINS` plus an axis for a wall.
type Corner = (DVec3, [usize; 3]);

/// Cuts the cube by the plane towards each other site. Two corners span an edge where they share two planes.
fn cell(sites: &[Site], i: usize) -> Vec<Corner> {
    let corner = |bits: usize| {
        let high = [0, 1, 2].map(|axis| bits >> axis & 1);
        (DVec3::from_array(high.map(|bit| bit as f64)), [0, 1, 2].map(|axis| GRAINS + axis + 3 * high[axis]))
    };
    let mut corners: Vec<Corner> = (0..8).map(corner).collect();
    for j in (0..GRAINS).filter(|&j| j != i) {
        let excess = |x: DVec3| sites[i].power(x) - sites[j].power(x);
        let (kept, cut): (Vec<Corner>, Vec<Corner>) = corners.iter().partition(|&&(x, _)| excess(x) <= 0.0);
        corners.clone_from(&kept);
        for (&(x, planes), &(y, others)) in kept.iter().flat_map(|inner| cut.iter().map(move |outer| (inner, outer))) {
            if let [p, q] = planes.into_iter().filter(|plane| others.contains(plane)).collect::<Vec<_>>()[..] {
                corners.push((x.lerp(y, excess(x) / (excess(x) - excess(y))), [p, q, j]));
            }
        }
    }
    corners
}

/// The sum of squared distances, and the normal equations of its linear model with the right side in the last column.
struct Misfit {
    squares: f64,
    equations: Vec<[f64; UNKNOWNS + 1]>,
}

/// `None` if a cell has vanished.
fn misfit(sites: &[Site], boundaries: &[Vec<DVec3>]) -> Option<Misfit> {
    let mut all = Misfit { squares: 0.0, equations: vec![[0.0; UNKNOWNS + 1]; UNKNOWNS] };
    for (i, voxels) in boundaries.iter().enumerate() {
        let corners = cell(sites, i);
        let hull = Convex::hull(&corners.iter().map(|&(x, _)| x).collect::<Vec<_>>()).ok()?;
        let normal = |j: usize| {
            sites.get(j).map_or_else(|| DVec3::AXES[(j - GRAINS) % 3], |other| 2.0 * (other.seed - sites[i].seed))
        };
        for found in point_distances(&hull, Pose::IDENTITY, voxels).ok()? {
            let Some(axis) = found.axis else { continue };
            // Where a plane's excess grows by one, the corner backs away from the voxel by that plane's share.
            let mut gradient = Vec::new();
            for (index, weight) in found.weights_a() {
                let (x, planes) = corners[index];
                let [p, q, r] = planes.map(normal);
                let shares = DMat3::from_cols(p, q, r).inverse() * axis * weight;
                for (j, share) in planes.into_iter().zip(shares.to_array()).filter(|&(j, _)| j < GRAINS) {
                    for (site, sign) in [(i, share), (j, -share)] {
                        let of_power = (2.0 * (sites[site].seed - x)).extend(-1.0);
                        gradient.extend((0..4).map(|k| (4 * site + k, sign * of_power[k])));
                    }
                }
            }
            all.squares += found.distance * found.distance;
            for &(row, slope) in &gradient {
                gradient.iter().for_each(|&(column, other)| all.equations[row][column] += slope * other);
                all.equations[row][UNKNOWNS] -= slope * found.distance;
            }
        }
    }
    Some(all)
}

/// One damped step, by Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn step(sites: &[Site], misfit: &Misfit, damping: f64) -> Vec<Site> {
    let mut rows = misfit.equations.clone();
    (0..UNKNOWNS).for_each(|k| rows[k][k] += damping);
    for k in 0..UNKNOWNS {
        let pivot = rows[k].map(|value| value / rows[k][k]);
        for row in &mut rows {
            let factor = row[k];
            row.iter_mut().zip(&pivot).for_each(|(value, other)| *value -= factor * other);
        }
        rows[k] = pivot;
    }
    let moved = |(site, rows): (&Site, &[[f64; UNKNOWNS + 1]])| {
        let [x, y, z, weight] = [0, 1, 2, 3].map(|k| rows[k][UNKNOWNS]);
        Site { seed: site.seed + DVec3::new(x, y, z), weight: site.weight + weight }
    };
    sites.iter().zip(rows.chunks(4)).map(moved).collect()
}

/// The least share of any grain's voxels that the sites give to that grain.
fn worst_grain(sites: &[Site], labels: &[usize]) -> f64 {
    let mut counts = [[0.0; 2]; GRAINS];
    for (&truth, fitted) in labels.iter().zip(scan(sites)) {
        counts[truth][usize::from(truth == fitted)] += 1.0;
    }
    counts.iter().map(|[wrong, right]| right / (wrong + right)).fold(1.0, f64::min)
}

fn main() {
    // The specimen: seeds spread by multiples of irrational numbers, with unequal weights.
    let truth = |k: usize| {
        let [x, y, z, w] = [2.0, 3.0, 5.0, 7.0].map(|prime: f64| ((k + 1) as f64 * prime.sqrt()).fract());
        Site { seed: DVec3::new(x, y, z), weight: 0.03 * w }
    };
    let labels = scan(&(0..GRAINS).map(truth).collect::<Vec<_>>());
    let boundaries = boundaries(&labels);
    println!("{GRAINS} grains, {} boundary voxels", boundaries.iter().map(Vec::len).sum::<usize>());

    // From here on only the scan is known. The first guess is the Voronoi diagram of the grains' centroids.
    let centroid = |grain: usize| {
        let own: Vec<_> = (0..labels.len()).filter(|&index| labels[index] == grain).map(voxel).collect();
        Site { seed: own.iter().sum::<DVec3>() / own.len() as f64, weight: 0.0 }
    };
    let mut sites: Vec<_> = (0..GRAINS).map(centroid).collect();
    let mut now = misfit(&sites, &boundaries).expect("a Voronoi cell holds its seed");
    let (first, mut damping) = (now.squares, 10.0);
    println!(
        "start     objective {:.3e}, worst grain {:.1}% right",
        first.sqrt(),
        100.0 * worst_grain(&sites, &labels)
    );
    for round in 1..=60 {
        let tried = step(&sites, &now, damping);
        match misfit(&tried, &boundaries).filter(|next| next.squares < now.squares) {
            Some(next) => (sites, now, damping) = (tried, next, damping / 3.0),
            None => damping *= 10.0,
        }
        println!("round {round:>2}  objective {:.3e}", now.squares.sqrt());
        if now.squares < 1e-16 * first {
            break;
        }
    }
    let worst = worst_grain(&sites, &labels);
    println!("worst grain {:.2}% right", 100.0 * worst);
    assert!(now.squares < 1e-16 * first && worst > 0.995, "the grains were not recovered");
}

#[test]
fn the_grains_are_recovered() {
    main();
}
