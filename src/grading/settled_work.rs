//! Recognises a settled student's work, so that staff check what `grade` would.

use crate::intake::Settlement;
use crate::lms;
use crate::paths::real;
use crate::prelude::*;
use crate::workspace::Workspace;

/// What counts for the student whose folder or entry is at `path`, if they have been settled.
/// It tells the user so.
pub fn settled_work(workspace: &Workspace, path: &Path) -> Result<Option<Submission>> {
    let folder = workspace.folder.settlements();
    let record = folder.is_dir().then(|| workspace.folder.saved_record().ok()).flatten();
    let (Some(record), place) = (record.flatten(), real(path)) else { return Ok(None) };
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    let has_its_name = |it: &&Identity| it.upload() == name || it.uploads.contains(&*name);
    for student in record.students.iter().map(|it| &it.identity).filter(has_its_name) {
        let Some(summary) = Settlement::read(&folder, &student.id)?.summary() else { continue };
        let (who, given) = (shown(student.id.as_str()), path.display());
        let mut was_opened = false;
        for origin in record.origins.iter().rev() {
            let source = workspace.place_of(origin);
            let Ok(download) = workspace.download(&source, lms::named(&origin.layout)) else {
                continue;
            };
            let Some(index) = download.position(&student.id) else { continue };
            was_opened = true;
            // The download may be an archive, so the place need not exist. Outside it, only an
            // exact copy will do, since a mended one may well have the same name.
            let is_theirs = place.ancestors().any(|above| real(above) == real(&source))
                || download.uploads(index).has(&workspace.submission(path)?)?;
            if is_theirs {
                workspace.note(format!("Following the decision about {who}: {summary}."));
                workspace.note("To check the files alone, add --as-handed-in.\n");
                return Ok(Some(download.load(index)?));
            }
        }
        if !was_opened {
            workspace.warn(format!(
                "{who} has been settled, but the download cannot be opened from here, so {given} \
                 is checked as it is"
            ));
        }
    }
    Ok(None)
}
