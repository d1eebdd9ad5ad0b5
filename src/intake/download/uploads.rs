//! Which of one student's uploads count, and the submission that they make.

use jiff::Timestamp;

use crate::intake::settlement::Settlement;
use crate::intake::{overlay, tidy};
use crate::lang::{is_code, is_source};
use crate::lms::Upload;
use crate::paths;
use crate::prelude::*;
use crate::unpack::{Gathered, Refusal};

/// Everything that one student handed in.
pub struct Uploads {
    /// Oldest first; never empty.
    all: Vec<Upload>,
    rule: UploadRule,
    deadline: Option<Timestamp>,
}

impl Uploads {
    pub fn new(mut all: Vec<Upload>, rule: UploadRule, deadline: Option<Timestamp>) -> Self {
        all.sort_by_key(|upload| upload.identity.submitted);
        let uploads: BTreeSet<String> =
            all.iter().map(|upload| upload.identity.upload().to_owned()).collect();
        all.iter_mut().for_each(|upload| upload.identity.uploads = uploads.clone());
        Self { all, rule, deadline }
    }

    /// The upload with this name or number, or the only one whose name holds this text. It is
    /// given by its name or, where another download has that name too, by its number.
    pub fn find(&self, wanted: &str) -> Result<String, String> {
        let index = self.position(wanted)?;
        let name = self.name(index);
        let is_unique = self.all.iter().filter(|it| it.identity.upload() == name).count() == 1;
        Ok(if is_unique { name.to_owned() } else { (index + 1).to_string() })
    }

    /// Oldest first.
    pub fn identities(&self) -> impl Iterator<Item = &Identity> {
        self.all.iter().map(|upload| &upload.identity)
    }

    /// What picks out this one: its number, unless that is another's name.
    pub fn choice_of(&self, index: usize) -> String {
        let number = (index + 1).to_string();
        if self.position(&number) == Ok(index) { number } else { self.name(index).to_owned() }
    }

    /// Whether one of them has just the files of `work`.
    pub fn has(&self, work: &Submission) -> Result<bool, Fault> {
        let each = (0..self.all.len()).map(|index| self.alone(index));
        each.process_results(|mut uploads| uploads.any(|upload| upload.files == work.files))
    }

    fn position(&self, wanted: &str) -> Result<usize, String> {
        let all = || 0..self.all.len();
        let wanted = paths::file_name(wanted.trim_end_matches('/'));
        let named = all().find(|&index| self.name(index) == wanted);
        let numbered = wanted.parse::<usize>().ok().map(|number| number.wrapping_sub(1));
        let holding: Vec<usize> =
            all().filter(|&index| self.name(index).contains(wanted)).collect();
        let found = named.or(numbered).or((holding.len() == 1).then(|| holding[0]));
        found.filter(|index| all().contains(index)).ok_or_else(|| {
            let (wanted, numbered) = (shown(wanted), self.numbered());
            format!("{wanted} does not pick out one upload; the uploads are {numbered}")
        })
    }

    fn name(&self, index: usize) -> &str {
        self.all[index].identity.upload()
    }

    fn numbered(&self) -> String {
        let mut each =
            (0..self.all.len()).map(|index| format!("({}) {}", index + 1, shown(self.name(index))));
        each.join(", ")
    }

    /// The last of the uploads that count.
    pub fn counted(&self, settlement: &Settlement) -> usize {
        let chosen = settlement.upload.as_deref().and_then(|name| self.position(name).ok());
        let is_on_time = |upload: &Upload| {
            upload.identity.submitted.zip(self.deadline).is_some_and(|(time, due)| time <= due)
        };
        let on_time = self.all.iter().rposition(is_on_time);
        let on_time = on_time.filter(|_| self.rule == UploadRule::LatestOnTime);
        chosen.or(on_time).unwrap_or(self.all.len() - 1)
    }

    pub fn identity(&self, settlement: &Settlement) -> &Identity {
        &self.all[self.counted(settlement)].identity
    }

    /// Changes when the student hands in anything new.
    pub fn fingerprint(&self) -> String {
        let digest = self.all.iter().fold(Digest::builder("uploads"), |digest, upload| {
            let mut gathered = Gathered::default();
            let is_whole = gather(upload, &mut gathered).is_ok();
            digest.field(digest_files(&gathered.files)).value(&(gathered.unpacked(), is_whole))
        });
        digest.finish().short()
    }

    pub fn load(&self, settlement: &Settlement) -> Result<Submission, Fault> {
        let counted = self.counted(settlement);
        let identity = self.all[counted].identity.clone();
        let mut submission = match self.doubt(counted, settlement)? {
            Some(doubt) => Submission { attention: Some(doubt), ..Submission::empty(identity) },
            None => self.combine(counted, settlement)?,
        };
        if settlement.patched.is_some() {
            let own = self.combine(counted, &Settlement { patched: None, ..settlement.clone() })?;
            submission.unpatched = Some(digest_files(&own.files));
        }
        if settlement.upload.is_none() {
            submission.displaced = self.displaced_by(counted);
        }
        submission.chosen_mains = settlement.main.clone();
        submission.confirmed_missing = settlement.missing.clone();
        let mut notes: Vec<String> = settlement.note().into_iter().collect();
        if settlement.seen.as_ref().is_some_and(|seen| *seen != self.fingerprint()) {
            if settlement.patched.is_some() {
                let again = Remedy::settle(&submission.identity.id, PATCHED);
                let what = "The instructor's patched copy is of earlier work.".to_owned();
                let remedy = again.after("run ").then(" again, or drop the copy with --clear");
                submission.attention.get_or_insert(Explanation::new(what, remedy));
            }
            notes.push(
                "Something new was handed in after the instructor's decision, which still \
                 applies; it should be looked at again"
                    .into(),
            );
        }
        submission.notes.splice(0..0, notes);
        Ok(submission)
    }

    fn displaced_by(&self, counted: usize) -> Vec<DisplacedUpload> {
        let earlier = (0..counted).filter(|index| self.is_before(*index, counted));
        let displaced = earlier.map(|index| DisplacedUpload {
            name: self.name(index).to_owned(),
            submitted: self.all[index].identity.submitted,
            number: Some(index + 1),
        });
        displaced.collect()
    }

    /// Only uploads that both have a time have an order.
    fn is_before(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|index| self.all[index].identity.submitted);
        one.zip(other).is_some_and(|(one, other)| one < other)
    }

    fn doubt(&self, counted: usize, settlement: &Settlement) -> Result<Option<Explanation>, Fault> {
        let choose = Remedy::settle(&self.all[counted].identity.id, "--upload NUMBER");
        if let Some(name) = &settlement.upload {
            let gone = self.position(name).err();
            return Ok(gone.map(|why| {
                Explanation::new(format!("An upload was chosen, but {why}."), choose.after("run "))
            }));
        }
        if settlement.patched.is_some() {
            return Ok(None);
        }
        let time = |index: usize| self.all[index].identity.submitted;
        let is_rival = |index: &usize| time(*index).is_none() || time(*index) == time(counted);
        for rival in (0..self.all.len()).filter(|index| *index != counted).filter(is_rival) {
            if self.alone(rival)?.files != self.alone(counted)?.files {
                let what = "Different uploads have this id, and nothing says which is the latest."
                    .to_owned();
                let remedy = choose.after("choose with ").then(&format!(
                    " among {}, or rename one if they are two people's",
                    self.numbered()
                ));
                return Ok(Some(Explanation::new(what, remedy)));
            }
        }
        Ok(None)
    }

    fn alone(&self, index: usize) -> Result<Submission, Fault> {
        let mut gathered = Gathered::default();
        let outcome = gather(&self.all[index], &mut gathered);
        tidy::submission(self.all[index].identity.clone(), gathered, outcome)
    }

    fn combine(&self, counted: usize, settlement: &Settlement) -> Result<Submission, Fault> {
        let is_chosen = settlement.upload.is_some();
        // Choosing an earlier upload sets aside only what came after it.
        let is_as_of_then = self.is_before(0, counted) && counted + 1 < self.all.len();
        let is_overlaid = self.rule == UploadRule::Overlay && (!is_chosen || is_as_of_then);
        let first = if is_overlaid { 0 } else { counted };
        let mut gathered = Gathered::default();
        let mut outcome = self.all[first..=counted].iter().try_for_each(|upload| {
            let mut later = gathered.with_same_allowance();
            gather(upload, &mut later).map(|()| overlay::apply(&mut gathered, later))
        });
        let mut earlier = FileSet::new();
        if let Some(patched) = settlement.patched_path() {
            // A patched source replaces its namesake. Anything else replaces the submission.
            if !is_source(&patched.to_string_lossy()) || outcome.is_err() {
                let own = std::mem::take(&mut gathered);
                (earlier, gathered.for_markers) = (own.files, own.for_markers);
            }
            outcome = gather_patched(&patched).map(|later| overlay::apply(&mut gathered, later));
        } else if !is_chosen {
            for index in 0..first {
                earlier.extend(self.alone(index)?.files);
                earlier.retain(|path, _| is_code(path.as_str()));
            }
        }
        let mut submission =
            tidy::submission(self.all[counted].identity.clone(), gathered, outcome)?;
        if self.all.len() > 1 && !is_chosen {
            submission.notes.insert(0, self.rule_note(counted));
            if let Some(why) = &mut submission.attention {
                let choose = Remedy::settle(&submission.identity.id, "--upload NUMBER");
                why.for_staff +=
                    &format!(" Or choose with {} among {}.", choose.words, self.numbered());
                why.settle_options.extend(choose.settle_options);
            }
        }
        if submission.attention.is_none() {
            note_superseded(&mut submission, earlier);
        }
        Ok(submission)
    }

    fn rule_note(&self, counted: usize) -> String {
        let (count, name) = (self.all.len(), shown(self.name(counted)));
        match self.rule {
            UploadRule::Overlay => {
                format!("{count} uploads were combined, later files replacing earlier ones")
            }
            _ if self.all[counted].identity.submitted.is_none() => {
                format!("{count} entries with this id hold the same files; {name} was graded")
            }
            _ if counted + 1 < count => {
                format!("Of {count} uploads, the latest on time counts: {name}")
            }
            _ => format!("Of {count} uploads, the latest counts: {name}"),
        }
    }
}

fn gather(upload: &Upload, into: &mut Gathered) -> Result<(), Refusal> {
    let parts = if upload.parts.is_empty() { &upload.typed } else { &upload.parts };
    if let [(node, _)] = &parts[..]
        && node.is_link()
    {
        return Err(Refusal::File("is a link, and links are not followed".into()).of(node.name()));
    }
    parts.iter().try_for_each(|(node, under)| node.gather(under, into))
}

fn gather_patched(path: &Path) -> Result<Gathered, Refusal> {
    let place = path.canonicalize().map_err(|cause| {
        let path = quoted(&path.to_string_lossy());
        Refusal::Said(format!("The instructor's patched copy {path} cannot be read ({cause})"))
    })?;
    let mut gathered = Gathered::default();
    gathered.add_named(&place, &[]).map(|()| gathered)
}

/// Keeps those of `earlier` that the submission has no version of.
fn note_superseded(submission: &mut Submission, mut earlier: FileSet) {
    let files = &submission.files;
    let present: BTreeSet<String> = files.keys().map(|path| overlay::role(path, files)).collect();
    let is_lost = |path: &&RelPath| {
        is_code(path.as_str()) && !present.contains(&overlay::role(path, &earlier))
    };
    let lost: Vec<RelPath> = earlier.keys().filter(is_lost).cloned().collect();
    let sources: Vec<&str> =
        lost.iter().map(RelPath::file_name).filter(|name| is_source(name)).collect();
    if !sources.is_empty() {
        let names = listed(sources);
        submission.notes.push(format!("Only in an earlier upload, and so not graded: {names}"));
        earlier.retain(|path, _| lost.contains(path));
        submission.superseded = earlier;
    }
}
