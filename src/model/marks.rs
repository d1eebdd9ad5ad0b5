//! Exact numbers for marks, weights and percentages.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A fraction that stays exact until it is shown, and is then rounded half up to two places.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marks(BigRational);

impl Marks {
    pub fn zero() -> Self {
        Self::default()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_one(&self) -> bool {
        self.0.is_one()
    }

    pub fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    /// Rounded half up to `places` decimal places.
    pub fn rounded(&self, places: u32) -> Self {
        if self.0.is_integer() {
            return self.clone();
        }
        let scale = Self(BigInt::from(10).pow(places).into());
        Self((self * &scale).nearest_whole().into()) / scale
    }

    fn nearest_whole(&self) -> BigInt {
        let of_any_size = || self.0.round().to_integer();
        self.small().map_or_else(of_any_size, |small| small.round().to_integer().into())
    }

    /// Nearly every mark is, and machine words are many times faster. No sum or product of two
    /// such fractions can overflow them.
    fn small(&self) -> Option<Rational64> {
        let part = |part: &BigInt| part.to_i32().map(i64::from);
        Some(Rational64::new_raw(part(self.0.numer())?, part(self.0.denom())?))
    }

    fn of_small(small: Rational64) -> Self {
        let (numerator, denominator) = small.into_raw();
        Self(BigRational::new_raw(numerator.into(), denominator.into()))
    }

    /// The nearest float, for drawing and for formats that need a number. Never for arithmetic.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }
}

/// A mark, if there is one, as it is shown.
pub fn rounded(marks: &Option<Marks>) -> Option<Marks> {
    marks.as_ref().map(|marks| marks.rounded(2))
}

/// A fraction is kept in its lowest terms, so none of the library's divisions are needed.
impl Hash for Marks {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.numer(), self.0.denom()).hash(state);
    }
}

impl From<u32> for Marks {
    fn from(whole: u32) -> Self {
        Self(BigInt::from(whole).into())
    }
}

impl From<u64> for Marks {
    fn from(whole: u64) -> Self {
        Self(BigInt::from(whole).into())
    }
}

impl From<usize> for Marks {
    fn from(whole: usize) -> Self {
        Self(BigInt::from(whole).into())
    }
}

/// Reads a plain decimal such as `-2.75`.
impl FromStr for Marks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = || format!("{text:?} is not a number such as 7.5");
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = format!("{whole}{fraction}");
        if digits.len() > 40 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(refuse());
        }
        let numerator: BigInt = digits.parse().map_err(|_| refuse())?;
        let value = BigRational::new(numerator, BigInt::from(10).pow(fraction.len() as u32));
        Ok(Self(if text.starts_with('-') { -value } else { value }))
    }
}

/// Two places at most, without trailing zeros: `22.5`, `8.33`, `40`.
impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whole) = self.0.numer().to_i64().filter(|_| self.0.is_integer()) {
            return f.pad(&whole.to_string());
        }
        let hundredths = (self * &Self::from(100_u32)).nearest_whole();
        let sign = if hundredths.is_negative() { "-" } else { "" };
        let digits = format!("{:03}", hundredths.abs());
        let (whole, fraction) = digits.split_at(digits.len() - 2);
        let decimal = format!("{sign}{whole}.{fraction}");
        f.pad(decimal.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Stored as a number. Decimals that people type come back exactly; round computed marks first.
impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_i64().filter(|_| self.0.is_integer()) {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(self.to_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Marks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A float prints as the shortest decimal that reads back to it, which is what was typed.
        f64::deserialize(deserializer)?.to_string().parse().map_err(de::Error::custom)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Marks {
            type Output = Marks;
            fn $method(self, other: Marks) -> Marks {
                (&self).$method(&other)
            }
        }
        impl $operator for &Marks {
            type Output = Marks;
            fn $method(self, other: &Marks) -> Marks {
                match self.small().zip(other.small()) {
                    Some((left, right)) => Marks::of_small(left.$method(right)),
                    None => Marks((&self.0).$method(&other.0)),
                }
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        marks.fold(Self::zero(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// On either side of the largest that count as small.
    fn fraction() -> impl Strategy<Value = BigRational> {
        let edge = i64::from(i32::MAX);
        let part =
            || prop_oneof![-400..400_i64, edge - 3..edge + 3, -edge - 3..3 - edge, any::<i64>()];
        (part(), part().prop_filter("not 0", |it| *it != 0))
            .prop_map(|(above, below)| BigRational::new(above.into(), below.into()))
    }

    proptest! {
        #![proptest_config(crate::seeded(1024))]

        #[test]
        fn small_numbers_give_what_large_ones_would(a in fraction(), b in fraction()) {
            let (left, right) = (Marks(a.clone()), Marks(b.clone()));
            let hundred = BigRational::from(BigInt::from(100));
            let mut pairs = vec![
                (&left + &right, &a + &b),
                (&left - &right, &a - &b),
                (&left * &right, &a * &b),
                (left.rounded(2), (&a * &hundred).round() / hundred),
            ];
            pairs.extend((!b.is_zero()).then(|| (&left / &right, &a / &b)));
            for (ours, exact) in pairs {
                // In their lowest terms, on which the hash relies.
                prop_assert_eq!(ours.0.into_raw(), exact.into_raw());
            }
            prop_assert_eq!(left.to_string().parse(), Ok(left.rounded(2)));
        }
    }

    #[test]
    fn halves_round_up_where_floats_would_not() {
        for (exact, shown) in [("1.005", "1.01"), ("2.675", "2.68"), ("0.004", "0"), ("100", "100")]
        {
            assert_eq!(exact.parse::<Marks>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn thirds_add_up_exactly() {
        let third = Marks::from(10_u32) / Marks::from(3_u32);
        assert_eq!(third.to_string(), "3.33");
        assert_eq!(std::iter::repeat_n(third, 3).sum::<Marks>().to_string(), "10");
    }

    #[test]
    fn only_plain_decimals_parse() {
        for text in ["", ".", "-", "1e3", "NaN", "inf", "1,5", "1.2.3", "--1", "1_0"] {
            assert!(text.parse::<Marks>().is_err(), "{text}");
        }
    }
}
