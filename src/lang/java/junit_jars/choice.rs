//! Picks one whole set of jars for each kit: the course's, completed if need be, or the machine's.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::catalogue::{JUPITER, Kit, KitMember, called_for};
use super::jar::{Jar, Version};
use super::places::{Offer, Places};
use crate::lang::Framework;
use crate::prelude::*;

pub struct Chosen {
    kit: Kit,
    /// The first supplies the kit's first member.
    jars: Vec<Arc<Jar>>,
}

struct JarSearch<'a> {
    own: &'a [Arc<Jar>],
    places: &'a Places,
    /// Of the JDK, if there is one.
    release: Option<u32>,
}

/// What sources that mention `names` need, or the kits that are nowhere to be found.
pub fn for_names(
    names: &BTreeSet<String>,
    own: &[Arc<Jar>],
    places: &Places,
    release: Option<u32>,
) -> Result<Vec<Chosen>, Vec<Kit>> {
    let mut wanted: VecDeque<_> =
        called_for(names, own).into_iter().map(|kit| (kit, true)).collect();
    let (mut choices, mut missing) = (Vec::<Chosen>::new(), Vec::new());
    while let Some((kit, is_needed)) = wanted.pop_front() {
        // A jar that was chosen for one kit may hold another.
        let at_hand = own.iter().chain(choices.iter().flat_map(|it| &it.jars));
        let search = JarSearch { own: &at_hand.cloned().collect_vec(), places, release };
        if choices.iter().any(|choice| choice.kit.name == kit.name) {
            continue;
        }
        match search.starting_from_own(kit).or_else(|| search.on_the_machine(kit)) {
            Some(jars) => {
                wanted.extend(kit.companions(&jars, names));
                choices.push(Chosen { kit, jars });
            }
            None => missing.extend(is_needed.then_some(kit)),
        }
    }
    if missing.is_empty() { Ok(choices) } else { Err(missing) }
}

impl JarSearch<'_> {
    fn supplies(&self, jar: &Jar, member: &KitMember) -> bool {
        member.classes.iter().all(|class| jar.has_class(class))
            && self
                .release
                .zip(jar.release_for(member.classes[0]))
                .is_none_or(|(has, needs)| has >= needs)
    }

    /// Adds a jar from `find` for each member that `first` and those before lack.
    fn complete(
        &self,
        kit: Kit,
        first: &Arc<Jar>,
        find: impl Fn(&KitMember) -> Option<Arc<Jar>>,
    ) -> Option<Vec<Arc<Jar>>> {
        let mut jars = vec![first.clone()];
        for member in kit.members {
            if !jars.iter().any(|jar| self.supplies(jar, member)) {
                jars.push(find(member)?);
            }
        }
        Some(jars)
    }

    /// A set that is whole as it is comes before one that depends on the machine.
    fn starting_from_own(&self, kit: Kit) -> Option<Vec<Arc<Jar>>> {
        let firsts = (self.own.iter().filter(|jar| self.supplies(jar, &kit.members[0])))
            .sorted_by_key(|jar| Reverse(version_of(kit, jar)));
        let mut tries = [false, true].into_iter().cartesian_product(firsts);
        tries.find_map(|(may_add, first)| {
            let version = version_of(kit, first);
            self.complete(kit, first, |member| {
                let own = self.own.iter().filter(|jar| {
                    self.supplies(jar, member) && same_series(kit, jar, first) != Some(false)
                });
                own.min_by_key(|jar| version_of(kit, jar) != version).cloned().or_else(|| {
                    let version = version.as_ref().filter(|_| may_add)?;
                    self.installed(kit, member, |offer| {
                        offered(kit, offer).as_ref() == Some(version)
                    })
                    .next()
                    .map(|(_, jar)| jar)
                })
            })
        })
    }

    fn on_the_machine(&self, kit: Kit) -> Option<Vec<Arc<Jar>>> {
        self.installed(kit, &kit.members[0], |_| true).find_map(|(lead, first)| {
            let series = |offer: &Offer| offered(kit, offer).map(|it| it.series().to_vec());
            let fits = |offer: &Offer| match lead.is_systems && offer.is_systems {
                true => series(offer).zip(series(&lead)).is_none_or(|(one, other)| one == other),
                false => offered(kit, offer).is_some_and(|it| Some(it) == offered(kit, &lead)),
            };
            self.complete(kit, &first, |member| Some(self.installed(kit, member, fits).next()?.1))
        })
    }

    /// Best first. Each is read only when it is reached.
    fn installed(
        &self,
        kit: Kit,
        member: &KitMember,
        fits: impl Fn(&Offer) -> bool,
    ) -> impl Iterator<Item = (Offer, Arc<Jar>)> {
        let offers = member.artifacts.iter().flat_map(|artifact| self.places.offers(artifact));
        let ranked = offers.filter(fits).sorted_by_key(|offer| {
            let version = offered(kit, offer);
            let is_last_resort =
                version.as_ref().is_some_and(|it| !it.is_final || it.series() < &kit.current[..]);
            (is_last_resort, offer.is_systems, Reverse(version))
        });
        ranked.filter_map(|offer| {
            offer.open().filter(|jar| self.supplies(jar, member)).map(|jar| (offer, jar))
        })
    }
}

fn offered(kit: Kit, offer: &Offer) -> Option<Version> {
    offer.version.as_ref().map(|version| kit.numbered(version))
}

fn version_of(kit: Kit, jar: &Jar) -> Option<Version> {
    jar.version.as_ref().map(|version| kit.numbered(version))
}

/// `None` if one of them does not say.
fn same_series(kit: Kit, one: &Jar, other: &Jar) -> Option<bool> {
    Some(version_of(kit, one)?.series() == version_of(kit, other)?.series())
}

impl Chosen {
    fn has(&self, jar: &Arc<Jar>) -> bool {
        self.jars.iter().any(|own| Arc::ptr_eq(own, jar))
    }

    /// `jar` holds part of another copy of the kit.
    fn displaces(&self, jar: &Arc<Jar>) -> bool {
        let first = &self.jars[0];
        let goes_with_it =
            first.place.is_none() && same_series(self.kit, jar, first) != Some(false);
        !self.has(jar) && !goes_with_it && self.kit.packages.iter().any(|it| jar.has_package(it))
    }

    pub fn describe(&self) -> Framework {
        let first = &self.jars[0];
        // A bundle's version is that of Jupiter alone.
        let is_bundled = self.kit.name != JUPITER.name && first.has_package(JUPITER.packages[0]);
        let installed = self.jars.iter().filter(|jar| jar.place.is_some());
        let file = |jar: &Arc<Jar>| Some((RelPath::new(jar.file_name())?, jar.bytes.clone()));
        Framework {
            name: self.kit.name,
            version: version_of(self.kit, first).filter(|_| !is_bundled).map(|it| it.text),
            places: self.jars.iter().map(|jar| jar.place.clone()).unique().collect(),
            installed: installed.filter_map(file).collect(),
        }
    }
}

/// The course's `own` jars, then the machine's. One of the course's that was displaced is left out,
/// or comes last if it holds something else that is needed.
pub fn class_path<'a>(own: &'a [Arc<Jar>], choices: &'a [Chosen]) -> Vec<&'a Arc<Jar>> {
    let (mut displaced, kept): (Vec<_>, Vec<_>) =
        own.iter().partition(|jar| choices.iter().any(|choice| choice.displaces(jar)));
    displaced.retain(|jar| jar.has_other_classes() || choices.iter().any(|it| it.has(jar)));
    let installed = choices.iter().flat_map(|it| &it.jars).filter(|jar| jar.place.is_some());
    kept.into_iter().chain(installed).chain(displaced).unique_by(|jar| Arc::as_ptr(jar)).collect()
}
