//! Finds the closed parts of a surface, tells material from cavity, and winds everything alike.
//!
//! [Patches](super::patches) are joined at crowded edges and along [seams](super::seams). Those that end alone
//! somewhere are sheets. Each group of the rest may have a closed [skin](super::skin), and skins [nest](super::nesting).

use super::Options;
use super::nesting::{self, Shell};
use super::patches::Patches;
use super::seams::{self, Leak};
use super::skin::groups;
use crate::inside::Material;
use crate::nearest::on_triangle;
use crate::thresholds::ROUND_OFF;
use crate::topology::{Role, Surface};
use crate::tree::Tree;
use feeler_geom::{Aabb, DVec3};
use std::collections::HashSet;

/// Triangles that are wound alike.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// Some of its triangles, far from each other.
    pub samples: [u32; 4],
    pub closed: bool,
}

/// What [`classify`] finds.
#[derive(Default)]
pub(crate) struct Classified {
    pub patches: Vec<Patch>,
    /// How many triangles were turned over, and how many buried.
    pub turned: usize,
    pub buried: usize,
    /// The widest gap in a closed shell, if one has seams.
    pub crack: Option<f64>,
    /// The triangles of each shell of material, followed by those of its cavities and inner walls.
    pub bodies: Vec<Vec<u32>>,
    /// The triangles of cavities that belong to another object than the material round them, and that object.
    pub adopted: Vec<(Vec<u32>, u32)>,
}

/// Sets the role of each triangle and turns over those that face the wrong way. The adjacency is stale afterwards if any
/// was turned or buried. `objects` has the object of each triangle, or is empty.
pub(crate) fn classify(surface: &mut Surface, tree: &Tree, objects: &[u32], options: Options) -> Classified {
    // Find the patches that may close.
    let mut patches = Patches::new(surface);
    patches.may_close.iter_mut().for_each(|may_close| *may_close &= !options.hollow);
    let mut joints = patches.crowded_joints(surface);
    let leaks = if options.weld {
        seams::find(surface, tree, &mut patches, &mut joints)
    } else {
        for side in (0..surface.mates.len() as u32).filter(|&side| surface.is_open(side)) {
            let patch = patches.of_side(side);
            patches.may_close[patch] = false;
        }
        vec![Leak::default(); patches.members.len()]
    };
    patches.peel(&mut joints);

    // Each group's skin is a shell. What is left of the group may be an inner wall.
    let (mut found, mut shells, mut walls) = (Classified::default(), Vec::new(), Vec::new());
    for group in groups(&patches, joints) {
        let own_leaks = || group.patches.iter().map(|&patch| leaks[patch as usize]);
        let crack = own_leaks().filter_map(|leak| leak.width).reduce(f64::max);
        let leak = |area: f64| {
            let Some(width) = crack else { return 0.0 };
            let triangles = group.patches.iter().flat_map(|&patch| &patches.members[patch as usize]);
            let size = Aabb::from_points(triangles.flat_map(|&triangle| surface.corners(triangle))).size().length();
            // Two sheets a crack apart hold this much, and the volume of a shell is only known to within the rest.
            area * width + own_leaks().map(|leak| leak.area).sum::<f64>() * size / 3.0
        };
        let Some(skin) = group.skin(surface, &patches, leak) else { continue };
        found.crack = found.crack.into_iter().chain(crack).reduce(f64::max);
        let mut triangles = Vec::new();
        for (&patch, sign) in group.patches.iter().zip(skin) {
            let members = &patches.members[patch as usize];
            members.iter().for_each(|&triangle| patches.flipped[triangle as usize] ^= sign < 0);
            if sign == 0 { walls.push((patch as usize, shells.len())) } else { triangles.extend_from_slice(members) }
        }
        let object = objects.get(triangles[0] as usize).copied().unwrap_or(0);
        shells.push(Shell { triangles, inward: false, object });
    }
    let Patches { members, mut flipped, .. } = patches;
    surface.triangles.iter_mut().zip(&flipped).filter(|(_, flip)| **flip).for_each(|(triangle, _)| triangle.swap(1, 2));

    // Wind material outwards and cavities inwards. The tree has the corners in their first order, which does not matter
    // to a ray.
    for shell in &mut shells {
        shell.inward = surface.six_volumes(&shell.triangles) < 0.0;
        shell.triangles.iter().for_each(|&triangle| surface.roles[triangle as usize] = Role::Solid);
    }
    let hosts = nesting::hosts(surface, tree, &shells);
    for (shell, _) in shells.iter().zip(&hosts).filter(|(shell, host)| shell.inward != host.is_some()) {
        for &triangle in &shell.triangles {
            surface.triangles[triangle as usize].swap(1, 2);
            flipped[triangle as usize] ^= true;
        }
    }

    found.bodies = shells.iter_mut().map(|shell| std::mem::take(&mut shell.triangles)).collect();
    if !walls.is_empty() {
        let (bounds, reach) = (surface.bounding_box(), options.tolerance + found.crack.unwrap_or(0.0));
        let material = Material { surface, tree, bounds: &bounds, has_seams: found.crack.is_some() };
        walls.retain(|&(patch, _)| members[patch].iter().all(|&triangle| is_buried(&material, triangle, reach)));
        found.buried = bury(surface, walls.iter().flat_map(|&(patch, _)| &members[patch]));
        walls.iter().for_each(|&(patch, shell)| found.bodies[shell].extend_from_slice(&members[patch]));
    }

    for (cavity, host) in hosts.iter().enumerate().filter_map(|(shell, host)| Some((shell, (*host)?))) {
        let triangles = std::mem::take(&mut found.bodies[cavity]);
        found.bodies[host].extend_from_slice(&triangles);
        if shells[cavity].object != shells[host].object {
            found.adopted.push((triangles, shells[host].object));
        }
    }
    found.bodies.retain(|body| !body.is_empty());

    let patch = |members: &Vec<u32>| Patch {
        samples: [0, 1, 2, 3].map(|k| members[k * (members.len() - 1) / 3]),
        closed: surface.role(members[0]) == Role::Solid,
    };
    found.patches = members.iter().filter(|members| surface.role(members[0]) != Role::Buried).map(patch).collect();
    found.turned = flipped.iter().filter(|&&flipped| flipped).count();
    found
}

/// Whether the corners, the middles of the sides and the centre of a triangle are all in the material or within `reach`
/// of its skin.
fn is_buried(material: &Material<'_>, triangle: u32, reach: f64) -> bool {
    let Material { surface, tree, .. } = *material;
    let [a, b, c] = surface.corners(triangle);
    let reach = reach + ROUND_OFF * (a.abs().max_element() + tree.unit);
    let is_on_skin = |point: DVec3| {
        let mut found = false;
        tree.near_point(point, reach, &mut |other| {
            found = found
                || surface.role(other) == Role::Solid
                    && on_triangle(&surface.corners(other), point).point.distance(point) <= reach;
            reach
        });
        found
    };
    let points = [(a + b + c) / 3.0, a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)];
    points.into_iter().all(|point| is_on_skin(point) || material.winding(point, 1.0) != 0)
}

/// Buries triangles, and the spare ones that repeat them. Returns how many that makes.
fn bury<'a>(surface: &mut Surface, triangles: impl Iterator<Item = &'a u32>) -> usize {
    let sorted = |mut corners: [u32; 3]| {
        corners.sort_unstable();
        corners
    };
    let mut buried = HashSet::new();
    for &triangle in triangles {
        surface.roles[triangle as usize] = Role::Buried;
        buried.insert(sorted(surface.triangles[triangle as usize]));
    }
    for (role, &corners) in surface.roles.iter_mut().zip(&surface.triangles) {
        if *role == Role::Spare && buried.contains(&sorted(corners)) {
            *role = Role::Buried;
        }
    }
    surface.roles.iter().filter(|&&role| role == Role::Buried).count()
}
