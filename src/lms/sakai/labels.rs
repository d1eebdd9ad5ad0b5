//! Telling a student's attachments from the instructor's, under labels that Sakai translates.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::lang::is_source;
use crate::paths::without_archive_ending;
use crate::prelude::*;
use crate::unpack::Node;

const FEEDBACK_WORDS: &str = "feedback,comment,coment,komment,retroa,correc,terugkoppeling,\
    återkoppling,rückmeldung,geri bildirim,反馈,フィードバック";
const SUBMISSION_WORDS: &str =
    "submission,remise,envío,entrega,tramesa,inlämn,abgabe,teslim,提交,提出";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Submission,
    Feedback,
    Unknown,
}

impl Label {
    pub fn of(label: &str) -> Self {
        let label = without_accents(&label.to_lowercase());
        let has = |words| without_accents(words).split(',').any(|word| label.contains(word));
        // The feedback's label may mention the submission, but not the other way round.
        match (has(FEEDBACK_WORDS), has(SUBMISSION_WORDS)) {
            (true, _) => Self::Feedback,
            (false, true) => Self::Submission,
            (false, false) => Self::Unknown,
        }
    }
}

/// As Sakai writes the names of folders.
pub fn without_accents(text: &str) -> String {
    text.nfd().filter(|c| !is_combining_mark(*c)).collect()
}

/// Something under a student's name that is not plainly Sakai's or the instructor's.
pub struct Attached {
    pub node: Node,
    /// Its folder's name, or what stands for that in a flat download; `None` for a loose file.
    pub label: Option<String>,
    /// Empty for a folder.
    pub file: String,
}

impl Attached {
    fn is_submitted(&self) -> bool {
        self.label.as_deref().is_some_and(|label| Label::of(label) == Label::Submission)
    }

    fn is_empty(&self) -> bool {
        self.node.is_folder && self.node.children().is_ok_and(|all| all.is_empty())
    }

    /// A folder or an archive may hold some.
    fn may_be_code(&self) -> bool {
        let is_code = |node: &Node| {
            node.is_folder
                || is_source(node.name())
                || without_archive_ending(node.name()).is_some()
        };
        match self.node.is_folder {
            true => self.node.children().ok().is_none_or(|all| all.iter().any(is_code)),
            false => is_code(&self.node),
        }
    }

    fn is_flat(&self) -> bool {
        self.label.is_some() && !self.node.is_folder
    }
}

/// The labels that a whole download uses.
pub struct Labels {
    has_known: bool,
    /// Those that somebody has beside the label of submitted attachments.
    others: BTreeSet<String>,
    /// Two or more that cannot be told apart.
    rivals: Vec<String>,
}

impl Labels {
    pub fn new<'a>(students: impl Iterator<Item = &'a Vec<Attached>> + Clone) -> Self {
        let known = students.clone().filter(|own| own.iter().any(Attached::is_submitted));
        let has_known = known.clone().next().is_some();
        let others = known.flatten().filter(|it| !it.is_submitted());
        let filled = students.flatten().filter(|it| !it.is_empty()).collect_vec();
        let labels = filled.iter().filter_map(|it| it.label.clone()).unique().collect_vec();
        // Sakai makes two folders. More were made by somebody who unpacked the attachments.
        let is_flat = filled.iter().any(|it| it.is_flat());
        let are_rivals = !has_known && (labels.len() == 2 || (labels.len() > 2 && is_flat));
        Self {
            has_known,
            others: others.filter_map(|it| it.label.clone()).collect(),
            rivals: if are_rivals { labels } else { Vec::new() },
        }
    }

    /// One student's work, and what somebody else put beside it.
    pub fn split(&self, mut own: Vec<Attached>) -> (Vec<Attached>, Vec<Attached>) {
        own.retain(|it| !it.is_empty());
        let has_submitted = own.iter().any(Attached::is_submitted);
        own.into_iter().partition(|it| match &it.label {
            _ if has_submitted || (self.has_known && it.is_flat()) => it.is_submitted(),
            Some(label) => !self.others.contains(label),
            None => true,
        })
    }

    /// Why `work` may be somebody else's, or what is `beside` it may be the student's.
    pub fn doubt(&self, work: &[Attached], beside: &[Attached]) -> Option<Explanation> {
        if !self.rivals.is_empty() && !work.iter().all(Attached::is_submitted) {
            let labels = listed(&self.rivals);
            let what = format!("It is not known which of {labels} holds the student's own files.");
            return Some(Explanation::new(what, "download again without the feedback attachments"));
        }
        let loose = work.iter().find(|it| self.has_known && it.label.is_none());
        let has_code = work.iter().any(Attached::may_be_code);
        let stray =
            loose.or(beside.iter().find(|it| !has_code && !it.is_flat() && it.may_be_code()))?;
        let what = format!("{} is not among the submitted attachments.", shown(stray.node.name()));
        let remedy = "move it into the folder of submitted attachments, if it is the student's";
        Some(Explanation::new(what, remedy))
    }
}
