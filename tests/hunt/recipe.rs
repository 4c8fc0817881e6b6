//! The bodies of a hunt as plain data: drawn at random, and made simpler. What they print is valid Rust.

use crate::thread::Thread;
use feeler_geom::{DQuat, DVec3, Rng};
use std::f64::consts::{FRAC_PI_2, PI};

/// One body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub form: Form,
    pub make: Make,
    /// The rotation that is baked into its coordinates.
    pub axes: [f64; 4],
}

/// How a solid is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Make {
    Exact,
    Nurbs,
    Facets,
    /// As facets, with the foremost vertex along a direction pulled out through the back.
    Pierced([f64; 3]),
    /// As facets, together with a copy that is shifted part of the way along a direction.
    Doubled([f64; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// It stands on z = 0. Only splines can be lofted.
    Modelled {
        body: Prism,
        feature: Option<Feature>,
        loft: Option<Loft>,
    },
    /// A bar with a sloping end, and a hole drilled across it: its radius, and how far it passes the axis.
    Shaft {
        radius: f64,
        length: f64,
        slope: f64,
        hole: Option<[f64; 2]>,
    },
    /// A whole torus.
    Ring {
        major: f64,
        minor: f64,
    },
    Bolt(Thread),
    /// Six-sided, with this clearance from the bolt of the same thread.
    Nut(Thread, f64),
    /// A prism without its flat ends, as a sheet.
    Wall(Prism),
    /// Loose triangles.
    Litter {
        seed: u64,
        size: f64,
    },
    Point,
    Ball(f64),
    Block([f64; 3]),
    Pin {
        half_height: f64,
        radius: f64,
    },
    Egg([f64; 3]),
    Rope {
        through: [[f64; 3]; 4],
        radius: f64,
    },
}

/// An outline, extruded along z. A circle makes a turned part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prism {
    pub outline: Outline,
    pub height: f64,
    /// At the start and at the end.
    pub finishes: [Finish; 2],
    /// What is cut round its middle, and how deep.
    pub band: Option<(Band, f64)>,
}

/// `width` is the radius of the largest circle about the origin that fits, and `corner` that of the corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    Circle {
        width: f64,
    },
    Rectangle {
        width: f64,
        length: f64,
        corner: f64,
    },
    Regular {
        width: f64,
        sides: u32,
        corner: f64,
    },
    /// A triangle with a knife edge of this half-angle.
    Blade {
        width: f64,
        angle: f64,
    },
    Bracket {
        width: f64,
        length: f64,
        corner: f64,
    },
    /// A square whose outline runs out along x at y = `at`, and back the same way.
    Finned {
        width: f64,
        reach: f64,
        at: f64,
    },
}

/// What is done to the edge round an end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Sharp,
    /// Across and along the axis.
    Chamfer(f64, f64),
    Fillet(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Band {
    Groove,
    Notch,
    Recess,
    Barrel,
    Waist,
}

/// A prism on the top face of another, or cut into that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    pub kind: FeatureKind,
    pub at: [f64; 2],
    pub prism: Prism,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FeatureKind {
    Boss,
    Pocket,
    Hole,
}

/// How the sections change from the foot to the top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loft {
    /// The scale of x, which makes circles ellipses.
    pub squash: f64,
    /// In radians.
    pub twist: f64,
    /// The share by which the middle swells.
    pub swell: f64,
    pub lean: f64,
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

pub fn chance(rng: &mut Rng, share: f64) -> bool {
    rng.range(0.0, 1.0) < share
}

/// Designers use round numbers, which make ties.
pub fn dimension(rng: &mut Rng, low: f64, high: f64) -> f64 {
    let value = rng.range(low, high);
    if chance(rng, 0.8) { (2.0 * value).round().max(1.0) / 2.0 } else { value }
}

/// One of the 24 rotations that take axes to axes.
pub fn square_turn(rng: &mut Rng) -> DQuat {
    DVec3::AXES.into_iter().map(|axis| DQuat::from_axis_angle(axis, FRAC_PI_2 * rng.below(4) as f64)).product()
}

impl Outline {
    fn random(rng: &mut Rng, width: f64, kinds: usize) -> Self {
        let (length, corner) = (width * pick(rng, &[1.0, 1.5, 2.0]), width * pick(rng, &[0.0, 0.0, 0.25, 0.5]));
        match rng.below(kinds) {
            0..3 => Self::Circle { width },
            3..6 => Self::Rectangle { width, length, corner },
            6 => Self::Regular { width, sides: pick(rng, &[3, 5, 6, 8]), corner },
            7 => Self::Rectangle { width, length: 2.0 * width, corner: width },
            8 => Self::Blade { width: 0.25 * width, angle: pick(rng, &[3.0, 7.5, 15.0]) * PI / 180.0 },
            _ => Self::Bracket { width: 0.5 * width, length: length + width, corner: 0.5 * corner },
        }
    }

    pub fn width(&self) -> f64 {
        let (Self::Circle { width }
        | Self::Rectangle { width, .. }
        | Self::Regular { width, .. }
        | Self::Blade { width, .. }
        | Self::Bracket { width, .. }
        | Self::Finned { width, .. }) = *self;
        width
    }

    /// How far it can be offset inwards before a side shrinks to nothing. Going all the way makes a ball's corner, a
    /// ridge or a tip.
    fn room(&self) -> f64 {
        match *self {
            Self::Rectangle { corner, .. } | Self::Regular { corner, .. } | Self::Bracket { corner, .. }
                if corner > 0.0 =>
            {
                corner
            }
            Self::Bracket { width, .. } => 0.5 * width,
            _ => self.width(),
        }
    }

    /// The same with every side moved inwards.
    fn inset(mut self, by: f64) -> Self {
        match &mut self {
            Self::Circle { width } | Self::Blade { width, .. } | Self::Finned { width, .. } => *width -= by,
            Self::Regular { width, corner, .. } => (*width, *corner) = (*width - by, (*corner - by).max(0.0)),
            Self::Rectangle { width, length, corner } | Self::Bracket { width, length, corner } => {
                (*width, *length, *corner) = (*width - by, *length - by, (*corner - by).max(0.0));
            }
        }
        self
    }
}

impl Finish {
    /// It takes at most `room` across and `rise` along the axis.
    fn random(rng: &mut Rng, room: f64, rise: f64) -> Self {
        let size = room * pick(rng, &[0.125, 0.25, 0.25, 0.5, 0.5, 1.0]);
        match rng.below(6) {
            0 | 1 => Self::Sharp,
            2 => Self::Chamfer(size, size.min(rise)),
            3 => Self::Chamfer(size, rise * pick(rng, &[0.25, 1.0])),
            _ => Self::Fillet(size.min(rise)),
        }
    }

    /// Across and along the axis.
    pub fn size(&self) -> [f64; 2] {
        match *self {
            Self::Sharp => [0.0; 2],
            Self::Chamfer(across, along) => [across, along],
            Self::Fillet(radius) => [radius; 2],
        }
    }
}

impl Prism {
    pub fn plain(outline: Outline, height: f64) -> Self {
        Self { outline, height, finishes: [Finish::Sharp; 2], band: None }
    }

    fn random(rng: &mut Rng, outline: Outline, height: f64) -> Self {
        let finishes = [(); 2].map(|()| Finish::random(rng, outline.room(), 0.4 * height));
        let kind = pick(rng, &[Band::Groove, Band::Notch, Band::Recess, Band::Barrel, Band::Waist]);
        let depth = (0.5 * outline.room()).min(0.0625 * height) * pick(rng, &[0.5, 1.0]);
        let is_turned = matches!(outline, Outline::Circle { .. });
        Self {
            outline,
            height,
            finishes,
            band: chance(rng, if is_turned { 0.6 } else { 0.2 }).then_some((kind, depth)),
        }
    }

    /// The radius about the axis that no finish or band cuts into.
    fn core(&self) -> f64 {
        let cuts = self.finishes.iter().map(|finish| finish.size()[0]).chain(self.band.map(|band| band.1));
        self.outline.width() - cuts.fold(0.0, f64::max)
    }

    fn simpler(&self) -> [Self; 3] {
        let [start, end] = self.finishes;
        [
            Self { band: None, ..*self },
            Self { finishes: [Finish::Sharp, end], ..*self },
            Self { finishes: [start, Finish::Sharp], ..*self },
        ]
    }
}

impl Feature {
    /// There is none if the body leaves no room.
    fn random(rng: &mut Rng, body: &Prism, kind: FeatureKind) -> Option<Self> {
        // With its flare, no outline reaches three times its width from its centre.
        let width = (body.core() / 0.875).floor() / 4.0;
        let outline = match Outline::random(rng, width, 8) {
            Outline::Circle { .. } => Outline::Circle { width: 2.0 * width },
            outline => outline,
        };
        let width = outline.width();

        let height = body.height * if kind == FeatureKind::Hole { 1.0 } else { 0.5 };
        let mut flare = || Finish::random(rng, 0.25 * width, 0.4 * height);
        let mut finishes = [flare(), flare()];
        if kind != FeatureKind::Hole {
            finishes[1] = Finish::random(rng, outline.room(), 0.4 * height);
        }
        let at = [pick(rng, &[0.0, 0.0, 0.125]) * width, pick(rng, &[0.0, 0.0, -0.125]) * width];
        (width > 0.0).then_some(Self { kind, at, prism: Prism { outline, height, finishes, band: None } })
    }
}

impl Recipe {
    pub fn of(rng: &mut Rng, form: Form) -> Self {
        let make = match (form, rng.below(20)) {
            (Form::Modelled { loft: Some(_), .. }, _) => Make::Nurbs,
            (Form::Modelled { .. } | Form::Shaft { .. }, 0..5) => Make::Nurbs,
            (Form::Modelled { .. } | Form::Shaft { .. }, 5) => Make::Facets,
            _ => Make::Exact,
        };
        let axes = if chance(rng, 0.8) { square_turn(rng) } else { rng.rotation() };
        Self { form, make, axes: axes.to_array() }
    }

    /// A solid about `size` across.
    pub fn solid(rng: &mut Rng, size: f64) -> Self {
        let (width, height) = (dimension(rng, 0.2 * size, 0.5 * size), dimension(rng, 0.3 * size, 1.2 * size));
        let outline = Outline::random(rng, width, 10);
        let body = Prism::random(rng, outline, height);
        let form = match rng.below(12) {
            0 => {
                let hole = chance(rng, 0.7).then(|| [width.min(0.5 * height) * 0.5, width * pick(rng, &[0.0, 0.25])]);
                Form::Shaft { radius: width, length: height + width, slope: pick(rng, &[0.0, 0.25, 0.5]), hole }
            }
            1 | 2 => {
                let (squash, twist) = (pick(rng, &[1.0, 0.75, 0.5]), pick(rng, &[0.0, 0.0, 0.3, 0.8]));
                let loft = Loft { squash, twist, swell: pick(rng, &[0.0, 0.3, -0.3]), lean: pick(rng, &[0.0, 0.25]) };
                Form::Modelled { body: Prism { band: None, ..body }, feature: None, loft: Some(loft) }
            }
            3..7 => Form::Modelled { body, feature: None, loft: None },
            _ => {
                let kind = pick(rng, &[FeatureKind::Boss, FeatureKind::Pocket, FeatureKind::Hole]);
                Form::Modelled { body, feature: Feature::random(rng, &body, kind), loft: None }
            }
        };
        Self::of(rng, form)
    }

    /// A point, a convex shape or a cable, about `size` across.
    pub fn tool(rng: &mut Rng, size: f64) -> Self {
        let lengths = [(); 3].map(|()| dimension(rng, 0.1 * size, 0.5 * size));
        let form = match rng.below(8) {
            0..3 => Form::Point,
            3 => Form::Ball(lengths[0]),
            4 => Form::Block(lengths),
            5 => Form::Pin { half_height: lengths[0], radius: 0.5 * lengths[1] },
            6 => Form::Egg(lengths),
            _ => {
                let through = [0.0, 1.0, 2.0, 3.0].map(|step| ((rng.in_cube(0.4) + DVec3::X * step) * size).to_array());
                Form::Rope { through, radius: 0.1 * lengths[0] }
            }
        };
        Self { axes: DQuat::IDENTITY.to_array(), ..Self::of(rng, form) }
    }

    /// A plate with a hole, a peg that fits that with a clearance, and where the hole is.
    pub fn fit(rng: &mut Rng, clearance: f64) -> ([Self; 2], DVec3) {
        loop {
            let (width, height) = (dimension(rng, 6.0, 12.0), dimension(rng, 3.0, 12.0));
            let outline = Outline::random(rng, width, 7);
            let body = Prism::random(rng, outline, height);
            let Some(hole) = Feature::random(rng, &body, FeatureKind::Hole) else { continue };

            let length = height * pick(rng, &[0.5, 1.0, 1.5]);
            let mut peg = Prism::random(rng, hole.prism.outline.inset(clearance), length);
            peg.band = peg.band.filter(|band| band.0 != Band::Barrel);
            let forms =
                [(body, Some(hole)), (peg, None)].map(|(body, feature)| Form::Modelled { body, feature, loft: None });
            let recipes = forms.map(|form| Self::of(rng, form));
            // Facets stand into a round hole.
            if recipes.iter().all(|recipe| recipe.make != Make::Facets) {
                return (recipes, DVec3::new(hole.at[0], hole.at[1], 0.0));
            }
        }
    }

    /// The same body, stored in plainer ways.
    pub fn plainer(&self) -> Vec<Self> {
        let is_lofted = matches!(self.form, Form::Modelled { loft: Some(_), .. });
        let make = if is_lofted || self.make != Make::Nurbs { self.make } else { Make::Exact };
        vec![Self { make, ..*self }, Self { axes: DQuat::IDENTITY.to_array(), ..*self }]
    }

    /// Bodies with one detail less.
    pub fn simpler(&self) -> Vec<Self> {
        let mut forms = Vec::new();
        match self.form {
            Form::Modelled { body, feature, loft } => {
                forms.extend([
                    Form::Modelled { body, feature: None, loft },
                    Form::Modelled { body, feature, loft: None },
                ]);
                forms.extend(body.simpler().map(|body| Form::Modelled { body, feature, loft }));
                if let Some(whole) = feature {
                    let with = |prism| Form::Modelled { body, feature: Some(Feature { prism, ..whole }), loft };
                    forms.extend(whole.prism.simpler().map(with));
                }
            }
            Form::Shaft { radius, length, slope, hole } => {
                forms.extend([
                    Form::Shaft { radius, length, slope, hole: None },
                    Form::Shaft { radius, length, slope: 0.0, hole },
                ]);
            }
            Form::Wall(body) => forms.extend(body.simpler().map(Form::Wall)),
            _ => {}
        }
        forms.into_iter().map(|form| Self { form, ..*self }).collect()
    }
}
