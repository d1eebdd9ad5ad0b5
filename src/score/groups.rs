//! Who the members of a group's submission are.

use super::ManualMarks;
use super::names::plain_words;
use crate::prelude::*;

/// The roster's groups.
pub(super) struct Groups<'a> {
    manual: &'a ManualMarks,
    /// By each of [`spellings`], the rows of every group that has it.
    by_name: [BTreeMap<String, Vec<Vec<&'a Enrolled>>>; 3],
}

/// From the strictest to the loosest. LMSs rewrite the punctuation of a group's name, and some run
/// its words together, but their order matters.
pub(super) fn spellings(name: &str) -> [String; 3] {
    let words = plain_words(name);
    [plain_key(name).split_whitespace().join(" "), words.join(" "), words.concat()]
}

pub(super) fn listing_members(group: &StudentId) -> StaffCommand {
    StaffCommand::about("marks members", group).argument("MEMBERS")
}

impl<'a> Groups<'a> {
    pub fn new(manual: &'a ManualMarks) -> Self {
        let rows = manual.roster.students.iter();
        let named = rows.filter_map(|row| Some((spellings(row.group.as_ref()?), row)));
        let groups = grouped(named);
        let by_name = std::array::from_fn(|level| {
            grouped(groups.iter().map(|(names, rows)| (names[level].clone(), rows.clone())))
        });
        Self { manual, by_name }
    }

    /// As the instructor listed them, as the download does, or as the roster's groups have it.
    pub fn members(&self, identity: &Identity, facts: DownloadFacts) -> Vec<Member> {
        let work = self.manual.students.get(&identity.id);
        let listed = work.map_or(&[][..], |work| &work.members);
        if !listed.is_empty() {
            let member = |id: &StudentId| {
                Member::new(&id.0, self.row_with(id).and_then(|row| row.name.clone()))
            };
            return listed.iter().map(member).collect();
        }
        // The roster's ids are better than names alone.
        let has_ids = identity.members.iter().any(|member| !member.private_id);
        let rows = self.on_roster(identity, facts).filter(|_| !has_ids);
        match rows.filter(|rows| rows.len() >= identity.members.len()) {
            Some(rows) => rows.iter().map(|row| Member::new(&row.id.0, row.name.clone())).collect(),
            None => identity.members.clone(),
        }
    }

    fn row_with(&self, id: &StudentId) -> Option<&'a Enrolled> {
        Enrolled::find(&self.manual.roster.students, &id.0)
    }

    /// The one group that has the submission's name.
    fn on_roster(&self, identity: &Identity, facts: DownloadFacts) -> Option<&Vec<&'a Enrolled>> {
        if self.by_name[0].is_empty() {
            return None;
        }
        // An LMS's own number says nothing about a group that is called `12`.
        let is_chosen = facts.id_of == IdOf::Owner && !facts.private_ids;
        let is_students = self.manual.roster.students.iter().any(|row| row.id == identity.id);
        let id = Some(&identity.id.0).filter(|_| is_chosen && !is_students);
        let names = identity.name.iter().chain(id).map(|name| spellings(name)).collect_vec();
        let is_member = |row: &&Enrolled| row.has_key(&identity.id.0);
        let needs_member =
            facts.id_of == IdOf::StudentOrMember && self.row_with(&identity.id).is_some();
        let candidates = |(level, name): (usize, &[String; 3])| {
            let groups =
                self.by_name[level].get(&name[level]).filter(|_| !name[level].is_empty())?;
            let fitting = groups.iter().filter(|rows| !needs_member || rows.iter().any(is_member));
            Some(fitting.collect_vec()).filter(|groups| !groups.is_empty())
        };
        let found = (0..self.by_name.len()).cartesian_product(&names).find_map(candidates)?;
        found.into_iter().exactly_one().ok()
    }
}
