//! The fast side of the two-rate loop (Johnson 12): it only moves contacts that it already knows.
//!
//! Most of what a search hands over is still too far away to push. Such a contact sleeps, and costs only an estimate of
//! its gap, until that comes near the cut-off. Where hundreds are awake, as between the pins of a connector, there is no
//! time to solve for each in every step. Then those of the latest search are extrapolated by their curvatures instead.

use crate::error::not_negative;
use crate::search::{Exchange, Search};
use crate::thresholds::{CROWD, KEEP, ROOM, WAKE};
use crate::{Device, HapticError, Springs, Wrench};
use feeler_contact::{Contact, ContactKind, DVec3, Pose, Shape, Tracker, Twist};
use std::sync::Arc;

/// Extrapolated contacts have the search's ids with this bit set, which keeps them apart from the servo's own.
const EXTRAPOLATED: u64 = 1 << 63;

/// Computes the wrench on a held shape at a device's rate. A step never waits, allocates or searches the whole shapes.
///
/// The other shape stays at the origin, and new contacts come from the [`Search`] that is made with the servo.
#[derive(Debug)]
pub struct Servo {
    tracker: Tracker,
    springs: Springs,
    exchange: Arc<Exchange>,
    contacts: Vec<Contact>,
    /// Of the latest search. The first `woken` are awake, and the first `adopted` of those have gone to the tracker.
    handed: Vec<Contact>,
    woken: usize,
    adopted: usize,
    is_crowded: bool,
    /// The gaps of the extrapolated contacts, with their positions before they are sorted.
    ranks: Vec<(f64, usize)>,
    wake_at: f64,
    searched_in: Pose,
    steps: u64,
    /// The step whose pose the latest search was for.
    searched_at: u64,
}

impl Servo {
    /// A servo and its search. Contacts are handed over while they are still up to `look_ahead` beyond the springs'
    /// cut-off, so that should be more than the hand moves during two searches.
    pub fn new(fixed: &Shape, held: &Shape, springs: Springs, look_ahead: f64) -> Result<(Self, Search), HapticError> {
        let query = springs.query_ahead(not_negative("the look-ahead", look_ahead)?);
        query.validate()?;
        let mut tracker = Tracker::new(fixed, held, springs.query_ahead(KEEP * look_ahead));
        // Contacts that split between two searches come on top of those that are handed over.
        tracker.reserve(2 * ROOM);
        // A compound builds its hierarchy when it is first asked.
        let _ = [fixed, held].map(|shape| shape.rough_box(Pose::IDENTITY));
        let exchange = Arc::new(Exchange::new());
        let search = Search::new(Tracker::new(fixed, held, query.parallel(false)), exchange.clone(), springs.cutoff());
        Ok((
            Self {
                tracker,
                springs,
                exchange,
                contacts: Vec::with_capacity(2 * ROOM),
                handed: Vec::with_capacity(ROOM),
                woken: 0,
                adopted: 0,
                is_crowded: false,
                ranks: Vec::with_capacity(ROOM),
                wake_at: springs.cutoff() + WAKE * look_ahead,
                searched_in: Pose::IDENTITY,
                steps: 0,
                searched_at: 0,
            },
            search,
        ))
    }

    /// The wrench on the held shape in that pose and motion.
    pub fn step(&mut self, pose: Pose, twist: Twist) -> Wrench {
        self.steps += 1;
        if let Ok(mut asked) = self.exchange.asked.try_lock() {
            *asked = Some((pose, self.steps));
        }
        if let Ok(mut found) = self.exchange.found.try_lock()
            && let Some(fresh) = found.fresh.take()
        {
            std::mem::swap(&mut self.handed, &mut found.contacts);
            ((self.searched_in, self.searched_at), self.woken, self.adopted) = (fresh, 0, 0);
        }
        self.wake(pose);
        self.is_crowded = self.woken > CROWD[usize::from(self.is_crowded)];
        self.contacts.clear();
        if self.is_crowded || !self.follow(pose) {
            self.extrapolate(pose);
        }
        self.springs.wrench(&self.contacts, twist)
    }

    /// Follows the contacts that are awake, and says whether that found them all. The force must not drop where a solver
    /// gives up, so the step then extrapolates.
    fn follow(&mut self, pose: Pose) -> bool {
        self.tracker.adopt(&self.handed[self.adopted..self.woken]);
        self.adopted = self.woken;
        self.tracker.follow(Pose::IDENTITY, pose).map(|found| self.contacts.extend_from_slice(found)).is_ok()
    }

    fn extrapolate(&mut self, pose: Pose) {
        let motion = Twist::between(self.searched_in, pose);
        self.contacts.extend_from_slice(&self.handed[..self.woken]);
        for contact in &mut self.contacts {
            contact.extrapolate(pose, motion);
            contact.id |= EXTRAPOLATED;
        }

        // Contacts are large, so their ranks are sorted, and each is then swapped to its place once.
        self.ranks.clear();
        self.ranks.extend(self.contacts.iter().map(|contact| contact.gap).zip(0..));
        self.ranks.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for place in 0..self.ranks.len() {
            let mut from = self.ranks[place].1;
            while from < place {
                from = self.ranks[from].1;
            }
            self.ranks[place].1 = from;
            self.contacts.swap(place, from);
        }
    }

    fn wake(&mut self, pose: Pose) {
        let (first, moved) = (self.woken, pose * self.searched_in.inverse());
        let (back, turn) = (moved.inverse(), Twist::between(self.searched_in, pose).angular.length());
        for index in first..self.handed.len() {
            if self.woken < ROOM && least_gap(&self.handed[index], [back, moved], turn) <= self.wake_at {
                self.handed.swap(index, self.woken);
                self.woken += 1;
            }
        }
    }

    /// Steps once for each reading of the device, until it has no more. The device sets the pace.
    pub fn run<D: Device>(&mut self, device: &mut D) -> Result<(), D::Error> {
        while let Some(reading) = device.read()? {
            device.write(self.step(reading.pose, reading.twist))?;
        }
        Ok(())
    }

    /// The contacts of the last step, nearest first: all that push, and some that are about to.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// How many steps old the pose of the latest search is. If it keeps growing, the search has stopped or is failing,
    /// and new contacts go unnoticed.
    pub fn lag(&self) -> u64 {
        self.steps - self.searched_at
    }
}

/// A low estimate of a contact's gap, now that each shape has moved so as the other sees it, turning by `turn`. The
/// sharper shape's point is carried over the osculating surface of the other.
fn least_gap(contact: &Contact, moved: [Pose; 2], turn: f64) -> f64 {
    let bends = [contact.curvature_a, contact.curvature_b];
    let tip = usize::from(bends[1].across >= bends[0].across);
    let (point, bend) = ([contact.point_a, contact.point_b][tip], bends[1 - tip]);
    let (shift, outward) = (moved[tip].transform_point(point) - point, [-contact.normal, contact.normal][tip]);
    // Between a hollow and what nearly fills it, the true minimum can run to wherever the shift leads.
    if contact.kind == ContactKind::Isolated && bends.iter().any(|bend| bend.along < 0.0) {
        return contact.gap - shift.length();
    }
    let sag = |way: DVec3, curvature: f64| 0.5 * curvature.min(0.0) * way.dot(shift).powi(2);
    let hollow = sag(bend.direction, bend.along) + sag(outward.cross(bend.direction), bend.across);
    // The last term is for the facets of a meshed bore, which have no curvature.
    contact.gap + outward.dot(shift) + hollow.min(-0.5 * turn * shift.length())
}
