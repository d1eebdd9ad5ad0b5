//! Where each comment is in a student's work as it is now. Everything that shows one asks here.

use super::results::ResultsFolder;
use super::versions::WorkVersion;
use crate::prelude::*;
use crate::score::{Anchor, Comment, CommentPlace, ReadableFile, StudentWork};

/// One student's versions. Each is read at most once, and none for comments on the current one.
pub struct Placer<'a> {
    folder: &'a ResultsFolder,
    student: &'a StudentRecord,
    current: WorkVersion,
    files: HashMap<Digest, Arc<[ReadableFile]>>,
}

impl<'a> Placer<'a> {
    pub fn new(folder: &'a ResultsFolder, student: &'a StudentRecord) -> Self {
        Self { folder, student, current: WorkVersion::of(student), files: HashMap::new() }
    }

    /// Fills in [`Comment::followed`].
    pub fn place(&mut self, work: &mut StudentWork) -> Result<()> {
        self.anchor_older(work)?;
        for (_, comment) in work.comments_by_part() {
            *comment = self.placed(comment)?;
        }
        Ok(())
    }

    /// The same for one comment, which has any anchor that it needs.
    pub fn placed(&mut self, comment: &Comment) -> Result<Comment> {
        let anchor = comment.anchor.as_ref().filter(|it| !it.is_on(self.student.digest));
        let followed = match anchor.zip(comment.file.as_ref()) {
            Some((anchor, file)) => Some(anchor.follow(&self.current_files()?, file, comment.line)),
            None => None,
        };
        Ok(Comment { followed, ..comment.clone() })
    }

    /// As [`ResultsFolder::readable`].
    pub fn current_files(&mut self) -> Result<Arc<[ReadableFile]>> {
        self.files_of(&self.current.clone())
    }

    /// Gives an anchor to each comment that has none and may be of an earlier version. Do it before
    /// a part is signed again, since the old signature is all that tells which version that was.
    pub fn anchor_older(&mut self, work: &mut StudentWork) -> Result<()> {
        let is_loose = |comment: &Comment| comment.file.is_some() && comment.anchor.is_none();
        if !work.comments_by_part().any(|(_, comment)| is_loose(comment)) {
            return Ok(());
        }
        let mut versions = self.folder.earlier_versions(self.student)?;
        versions.push(self.current.clone());
        let signed =
            work.parts.iter().filter_map(|(name, it)| Some((name.clone(), it.code.clone()?)));
        let signed: BTreeMap<String, String> = signed.collect();
        let knows_all = signed.values().all(|code| versions.iter().any(|it| it.has(code)));
        for (part, comment) in work.comments_by_part().filter(|(_, comment)| is_loose(comment)) {
            let code = part.and_then(|part| signed.get(part));
            let may_be = |version: &&WorkVersion| code.map_or(knows_all, |code| version.has(code));
            comment.anchor =
                self.recover(comment, &versions.iter().filter(may_be).collect_vec())?;
        }
        Ok(())
    }

    /// The anchor of a comment that was made on one of `versions`; `None` if it needs none.
    fn recover(&mut self, comment: &Comment, versions: &[&WorkVersion]) -> Result<Option<Anchor>> {
        let (file, line) = (comment.file.as_deref().unwrap_or_default(), comment.line);
        let is_current = !versions.is_empty()
            && versions.iter().all(|version| version.submission == self.student.digest);
        let programs = self.student.problems.iter().flat_map(|problem| &problem.program);
        if is_current && programs.flat_map(|it| &it.sources).any(|path| path.as_str() == file) {
            return Ok(None);
        }
        let now = self.current_files()?;
        if is_current && now.iter().any(|(path, _)| path.as_str() == file) {
            return Ok(None);
        }
        let mut anchors = Vec::new();
        for version in versions {
            let files = self.files_of(version)?;
            let anchor = Anchor::new(version.submission, &files, file, line);
            anchors.extend(anchor.or(files.is_empty().then_some(Anchor::Unknown)));
        }
        // Which version it was does not matter, if all lead to the same place.
        let places = anchors.iter().map(|anchor| anchor.follow(&now, file, line));
        let agree = places
            .map(|CommentPlace { file, line, adrift }| (file, line, adrift.is_some()))
            .all_equal();
        Ok(Some(anchors.pop().filter(|_| agree).unwrap_or(Anchor::Unknown)))
    }

    fn files_of(&mut self, version: &WorkVersion) -> Result<Arc<[ReadableFile]>> {
        if !self.files.contains_key(&version.hand_in) {
            self.files.insert(version.hand_in, self.folder.readable(version)?.into());
        }
        Ok(Arc::clone(&self.files[&version.hand_in]))
    }
}
