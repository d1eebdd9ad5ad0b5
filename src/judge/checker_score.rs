//! What a checker's exit status and its `score.txt` come to.

use super::compare::Decimal;
use crate::prelude::*;

/// As many as a [`Credit`] can hold, and more than a float prints.
const MOST_PLACES: usize = 18;

#[derive(Debug, PartialEq, Eq)]
pub enum CheckerScore {
    /// The case passes.
    Full,
    /// It fails, and may earn something.
    Part(Option<Credit>),
}

impl CheckerScore {
    /// An error completes "the checker …".
    pub fn of(is_accepted: bool, written: Option<&[u8]>) -> Result<Self, &'static str> {
        let Some(written) = written else {
            return Ok(if is_accepted { Self::Full } else { Self::Part(None) });
        };
        let refusal = "must write one number from 0 to 1 in score.txt, such as 0.75";
        let Decimal { is_negative, digits, power } =
            Decimal::parse(decode(written).0.trim()).ok_or(refusal)?;
        if (is_negative, digits.as_str(), power) == (false, "1", 0) {
            let conflict = "rejected an output and yet gave it the full score in score.txt";
            return if is_accepted { Ok(Self::Full) } else { Err(conflict) };
        }
        let zeros = usize::try_from(-power - digits.len() as i128).ok().filter(|_| !is_negative);
        let zeros = "0".repeat(zeros.ok_or(refusal)?.min(MOST_PLACES));
        let places: String = zeros.chars().chain(digits.chars()).take(MOST_PLACES).collect();
        let credit = |earned| Credit { earned, out_of: 10_u64.pow(places.len() as u32) };
        Ok(Self::Part(places.parse().ok().filter(|earned| *earned > 0).map(credit)))
    }

    /// The same where the checker scores from 0 to `full`.
    pub fn out_of(full: f64, is_accepted: bool, written: &[u8]) -> Result<Self, &'static str> {
        let score = decode(written).0.trim().parse::<f64>().ok();
        // Rounded, since a full score such as 100 / 3 cannot be written exactly.
        let share = score.map(|score| (score / full * 1e6).round() / 1e6);
        let share = share.filter(|share| (0.0..=1.0).contains(share));
        let refusal = "must write one number from 0 to the test's `full_score` in score.txt";
        Self::of(is_accepted, Some(share.ok_or(refusal)?.to_string().as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_an_exact_decimal_from_0_to_1() {
        let part = |earned, out_of| Ok(CheckerScore::Part(Some(Credit { earned, out_of })));
        let score = |is_accepted, text: &str| CheckerScore::of(is_accepted, Some(text.as_bytes()));
        for is_accepted in [true, false] {
            assert_eq!(score(is_accepted, "\u{FEFF}0.750\r\n"), part(75, 100));
            assert_eq!(score(is_accepted, "1.0E-4"), part(1, 10_000));
            assert_eq!(score(is_accepted, ".1"), part(1, 10));
            let nearly_1 = format!("0.{}", "9".repeat(40));
            assert_eq!(score(is_accepted, &nearly_1), part(10_u64.pow(18) - 1, 10_u64.pow(18)));
            for nothing in ["0", "-0.0", "1e-999999999999"] {
                assert_eq!(score(is_accepted, nothing), Ok(CheckerScore::Part(None)));
            }
            let above_1 = "1.00000000000000000001";
            for bad in
                ["", "half", "NaN", "inf", "0,5", "1/2", "0.5 1", "-0.1", "75", "10", above_1]
            {
                assert!(score(is_accepted, bad).is_err(), "{bad}");
            }
        }
        assert_eq!(score(true, "1.00"), Ok(CheckerScore::Full));
        assert!(score(false, "1").is_err());
        assert_eq!(CheckerScore::of(true, None), Ok(CheckerScore::Full));
        assert_eq!(CheckerScore::of(false, None), Ok(CheckerScore::Part(None)));
    }

    #[test]
    fn a_score_may_be_out_of_another_number() {
        let score = |full, text: &str| CheckerScore::out_of(full, true, text.as_bytes());
        let quarter = CheckerScore::Part(Some(Credit { earned: 25, out_of: 100 }));
        assert_eq!(score(20.0, "5\n"), Ok(quarter));
        assert_eq!(score(100.0 / 3.0, "33.333333"), Ok(CheckerScore::Full));
        assert!(["21", "-1", "NaN", "inf", ""].iter().all(|bad| score(20.0, bad).is_err()));
    }
}
