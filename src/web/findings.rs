//! What the grader found in one student's code, in the types of `assets/server.js`.

use serde_json::{Value, json};

use super::mask::Mask;
use crate::prelude::*;
use crate::report::findings::{FoundEdit, style_by_rule, style_gaps};
use crate::score::ReadableFile;

/// Files go by their position among `sources`, since a path may give a name away.
pub fn view(
    problem: &Problem,
    result: &ProblemRecord,
    sources: &[ReadableFile],
    mask: &Mask,
) -> Value {
    let place = |file: &str, line: Option<u32>, text: &str| {
        let file = sources.iter().position(|(path, _)| path.as_str() == file)?;
        Some(json!({ "file": file, "line": line.unwrap_or(1), "text": mask.text(text) }))
    };
    let edit = FoundEdit::of(result).and_then(|edit| {
        let ChangedLines { file, line, .. } = &edit.mend.edit;
        let text = edit.explained();
        let mut view = place(file, u32::try_from(*line).ok(), &text)?;
        // The student should not be sent the cover over their own name.
        view["comment"] = if mask.text(&text) == text { text } else { edit.unquoted() }.into();
        view["worth"] = edit.worth(problem).into();
        Some(view)
    });
    let rules = problem.rules.broken(&result.rules).map(|check| {
        let title = format!("This {}{}", check.offence(), check.caveat());
        let places =
            check.uses.iter().filter_map(|it| place(it.file.as_str(), Some(it.line), &title));
        json!({ "rule": null, "title": title, "item": null, "places": places.collect_vec() })
    });
    let style = style_by_rule(problem, result).into_iter().map(|group| {
        let places =
            group.findings.iter().filter_map(|it| place(it.file.as_str(), it.line, &it.message));
        json!({
            "rule": mask.text(group.rule),
            "title": mask.text(&group.title()),
            "item": group.checker.rubric.get(group.rule),
            "places": places.collect_vec(),
        })
    });
    let gaps = style_gaps(problem, result).into_iter();
    let fruitless = result.diagnosis.as_ref().filter(|it| it.found.is_none()).map(|it| {
        format!("No small edit was found that helps; {} of {} were tried.", it.tried, it.candidates)
    });
    let notes = gaps.chain(fruitless).map(|note| mask.text(&note).into_owned());
    json!({ "edit": edit, "groups": rules.chain(style).collect_vec(), "notes": notes.collect_vec() })
}
