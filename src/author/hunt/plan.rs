//! Which seeds and sizes are tried, in which order.

use super::Budget;
use super::oracle::Recipe;
use crate::prelude::*;

/// Sizes up to this one give inputs that can be read at a glance, and get most of the budget.
const SMALL: u32 = 3;
const SMALL_SHARES: usize = 5;
/// The most inputs generated in looking for a shorter failure.
const SECOND_LOOK: usize = 120;

/// `budget.inputs` recipes, in rising sizes.
pub fn search(budget: Budget) -> Vec<Recipe> {
    let shares = |size: u32| if size <= SMALL { SMALL_SHARES } else { 1 };
    let slots: Vec<u32> =
        sizes(budget.max_size).flat_map(|size| std::iter::repeat_n(size, shares(size))).collect();
    (0..budget.inputs)
        .map(|index| recipe(budget, "search", index, slots[index * slots.len() / budget.inputs]))
        .collect()
}

/// New seeds at `size` and below.
pub fn second_look(budget: Budget, size: u32) -> Vec<Recipe> {
    let sizes: Vec<u32> = sizes(size).collect();
    let nearest = sizes.iter().rev().take(2).cycle();
    (nearest.take(SECOND_LOOK.min(budget.inputs)).enumerate())
        .map(|(index, size)| recipe(budget, "second look", index, *size))
        .collect()
}

/// 1, 2, 3, 4, 6, 9 and so on, ending with `largest`.
fn sizes(largest: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(1_u32), move |&size| {
        (size < largest).then(|| size.saturating_add((size / 2).max(1)).min(largest))
    })
}

/// Seeds are scattered, since some generators start alike from close ones, and fit in 31 bits.
fn recipe(budget: Budget, stage: &str, index: usize, size: u32) -> Recipe {
    let hash = Digest::builder(stage).value(&budget.seed).value(&index).finish();
    let seed = hash.as_ref()[..4].iter().fold(0, |seed, byte| seed << 8 | u32::from(*byte));
    Recipe { seed: seed >> 1, size }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_budget_is_spent_on_rising_sizes() {
        for (inputs, max_size) in [(1000, 30), (50, 1), (200, u32::MAX)] {
            let recipes = search(Budget { inputs, max_size, ..Budget::DEFAULT });
            assert_eq!(recipes.len(), inputs);
            assert!(recipes.is_sorted_by_key(|recipe| recipe.size));
            assert_eq!((recipes[0].size, recipes[inputs - 1].size), (1, max_size));
            assert!(recipes.iter().all(|recipe| i32::try_from(recipe.seed).is_ok()));
        }
    }
}
