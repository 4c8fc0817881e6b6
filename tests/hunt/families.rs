//! The kinds of pair that a hunt tries, each of which has had wrong answers of its own.

use crate::recipe::{Feature, FeatureKind, Finish, Form, Make, Outline, Prism, Recipe, chance, dimension, pick};
use crate::thread::Thread;
use feeler_geom::{DVec3, Rng};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    /// Parts as people model them, and pegs in their holes
    Parts,
    /// Solids with a fin of no thickness
    Fins,
    /// Solids that touch themselves along a line
    Pinches,
    /// Tori whose hole has all but closed
    Horns,
    /// Closed meshes that pass through themselves
    Tangles,
    /// Open shells and open meshes
    Sheets,
    /// A nut on its bolt
    Threads,
}

/// Where B's design belongs in A's.
#[derive(Clone, Copy)]
pub enum Seat {
    Anywhere,
    Hole {
        at: DVec3,
        clearance: f64,
    },
    /// It rises by so much in a radian.
    Screw {
        rise: f64,
        clearance: f64,
    },
}

impl Family {
    /// Of 40 pairs, 24 are parts. One is a thread, which takes the longest by far.
    pub fn random(rng: &mut Rng) -> Self {
        match rng.below(40) {
            0 => Self::Threads,
            1..4 => Self::Fins,
            4..6 => Self::Pinches,
            6..9 => Self::Horns,
            9..12 => Self::Tangles,
            12..16 => Self::Sheets,
            _ => Self::Parts,
        }
    }

    pub fn pair(self, rng: &mut Rng) -> ([Recipe; 2], Seat) {
        let own: fn(&mut Rng, f64) -> Recipe = match self {
            Self::Threads => return nut_on_bolt(rng),
            Self::Parts if chance(rng, 0.1) => {
                let clearance = pick(rng, &[0.0, 0.01, 0.05]);
                let (recipes, at) = Recipe::fit(rng, clearance);
                return (recipes, Seat::Hole { at, clearance });
            }
            Self::Parts => Recipe::solid,
            Self::Fins => finned,
            Self::Pinches => pinched,
            Self::Horns => horn,
            Self::Tangles => tangled,
            Self::Sheets => sheet,
        };

        // Small tools reach into what is special about a body.
        let size = pick(rng, &[3.0, 8.0, 20.0]);
        let other = if self == Self::Sheets && chance(rng, 0.6) {
            sheet(rng, size)
        } else if chance(rng, if self == Self::Parts { 0.25 } else { 0.5 }) {
            Recipe::tool(rng, 0.5 * size)
        } else {
            Recipe::solid(rng, size)
        };
        let own = own(rng, 20.0);
        (if chance(rng, 0.5) { [own, other] } else { [other, own] }, Seat::Anywhere)
    }
}

fn exact_or_nurbs(rng: &mut Rng, form: Form) -> Recipe {
    Recipe { make: pick(rng, &[Make::Exact, Make::Exact, Make::Nurbs]), ..Recipe::of(rng, form) }
}

fn finned(rng: &mut Rng, size: f64) -> Recipe {
    let [width, reach, height] = [(); 3].map(|()| dimension(rng, 0.1 * size, 0.5 * size));
    let outline = Outline::Finned { width, reach, at: width * pick(rng, &[0.0, 0.5, 1.0]) };
    exact_or_nurbs(rng, Form::Modelled { body: Prism::plain(outline, height), feature: None, loft: None })
}

/// A round hole or pocket, or a corner of a three-sided one, reaches the outer wall.
fn pinched(rng: &mut Rng, size: f64) -> Recipe {
    let [width, height] = [(); 2].map(|()| dimension(rng, 0.2 * size, 0.5 * size));
    let (outline, at) = match width * pick(rng, &[0.25, 0.375]) {
        inner if chance(rng, 0.6) => (Outline::Circle { width: inner }, (width - inner) * pick(rng, &[1.0, -1.0])),
        inner => (Outline::Regular { width: inner, sides: 3, corner: 0.0 }, 2.0 * inner - width),
    };
    let (kind, depth) = pick(rng, &[(FeatureKind::Hole, height), (FeatureKind::Pocket, 0.5 * height)]);
    let feature = Some(Feature { kind, at: [at, 0.0], prism: Prism::plain(outline, depth) });
    let outer = pick(rng, &[Outline::Circle { width }, Outline::Rectangle { width, length: width, corner: 0.0 }]);
    exact_or_nurbs(rng, Form::Modelled { body: Prism::plain(outer, height), feature, loft: None })
}

/// A whole ring, or a fillet on a rod that is about twice as wide.
fn horn(rng: &mut Rng, size: f64) -> Recipe {
    let minor = dimension(rng, 0.1 * size, 0.25 * size);
    let excess = minor * pick(rng, &[0.0, 1e-7, 1e-6, 8e-6, 1e-4, 1e-3]);
    let form = if chance(rng, 0.6) {
        Form::Ring { major: minor + excess, minor }
    } else {
        let outline = Outline::Circle { width: 2.0 * minor + excess * pick(rng, &[1.0, -1.0]) };
        let body = Prism { finishes: [Finish::Fillet(minor); 2], ..Prism::plain(outline, 3.0 * minor) };
        Form::Modelled { body, feature: None, loft: None }
    };
    exact_or_nurbs(rng, form)
}

fn tangled(rng: &mut Rng, size: f64) -> Recipe {
    let way = rng.direction().to_array();
    Recipe { make: pick(rng, &[Make::Pierced(way), Make::Doubled(way)]), ..Recipe::solid(rng, size) }
}

fn sheet(rng: &mut Rng, size: f64) -> Recipe {
    if chance(rng, 0.25) {
        let form = Form::Litter { seed: rng.bits() % 1000, size };
        return Recipe::of(rng, form);
    }
    loop {
        if let solid @ Recipe { form: Form::Modelled { body, loft: None, .. }, .. } = Recipe::solid(rng, size) {
            let make = pick(rng, &[Make::Exact, Make::Nurbs, Make::Facets, Make::Facets]);
            return Recipe { form: Form::Wall(body), make, ..solid };
        }
    }
}

fn nut_on_bolt(rng: &mut Rng) -> ([Recipe; 2], Seat) {
    let (thread, clearance) = (Thread::random(rng, &[2.0, 3.0, 3.5]), pick(rng, &[0.02, 0.05, 0.1]));
    let Thread { spans, cuts, .. } = Thread::random(rng, &[1.0]);
    let inner = Thread { length: thread.pitch * pick(rng, &[1.0, 1.5, 2.0]), spans, cuts, ..thread };
    let recipes = [Form::Bolt(thread), Form::Nut(inner, clearance)].map(|form| exact_or_nurbs(rng, form));
    (recipes, Seat::Screw { rise: thread.rise(), clearance })
}
