//! Every comment has an id, but a file holds only those that cannot be worked out.
//!
//! Until a comment is edited, its id is a hash of what it says. So older files have ids too, every
//! marker's copy of a file has the same ones, and saving adds no line that git must merge.

use crate::prelude::*;
use crate::score::Comment;

fn first_id(Comment { text, deduct, file, line, by, .. }: &Comment) -> String {
    Digest::builder("comment").value(&(text, deduct.to_string(), file, line, by)).finish().short()
}

/// Gives a new id to each comment that has none, or an earlier one's.
pub fn give(comments: &mut [Comment]) {
    let mut taken = HashSet::new();
    let lacking = comments.iter_mut().filter(|it| it.id.is_empty() || !taken.insert(it.id.clone()));
    for comment in lacking.collect_vec() {
        comment.id = free_name(&first_id(comment), |id| taken.insert(id.clone()));
    }
}

/// Drops the ids that [`give`] would give again.
pub fn drop_implied(comments: &mut [Comment]) {
    comments.iter_mut().filter(|it| it.id == first_id(it)).for_each(|it| it.id.clear());
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        /// Few texts, so that a comment often says what another says, or once said.
        #[test]
        fn an_id_is_unique_and_outlasts_every_edit_and_save(
            edits in prop::collection::vec((0..4, 0..4_usize, "[ab]"), 0..30),
        ) {
            let mut comments: Vec<Comment> = Vec::new();
            for (kind, place, text) in edits {
                match kind {
                    0 if place < comments.len() => drop(comments.remove(place)),
                    1 if place < comments.len() => comments[place].text = text,
                    _ => comments.push(Comment { text, ..Comment::default() }),
                }
                let before = comments.clone();
                give(&mut comments);
                let mut pairs = before.iter().zip(&comments);
                prop_assert!(pairs.all(|(old, new)| old.id.is_empty() || old.id == new.id));
                prop_assert!(comments.iter().map(|comment| &comment.id).all_unique());

                let mut read_again = comments.clone();
                drop_implied(&mut read_again);
                give(&mut read_again);
                prop_assert_eq!(&read_again, &comments);
            }
        }
    }
}
