//! Decimal numbers. The standard parser rounds the last bit rightly, with tables that add 13 KB to a download.

pub(super) fn parse(text: &str) -> Option<f32> {
    parse_number(text).map(|number| number as f32).filter(|number| number.is_finite())
}

/// A finite number such as `3`, `-.5` or `1e-3`, to within a few units of its last bit.
pub fn parse_number(text: &str) -> Option<f64> {
    let mut parts = text.as_bytes().splitn(2, |byte| byte.eq_ignore_ascii_case(&b'e'));
    let number = decimal(parts.next()?)?;
    let exponent = parts.next().map_or(Some(0.0), |text| decimal(text).filter(|_| !text.contains(&b'.')))?;
    Some(number * 10_f64.powi(exponent as i32)).filter(|number| number.is_finite())
}

fn decimal(text: &[u8]) -> Option<f64> {
    let (sign, text) = match text {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    };
    let (mut digits, mut divisor) = (None, None);
    for &byte in text {
        match byte {
            b'0'..=b'9' => {
                digits = Some(digits.unwrap_or(0.0) * 10.0 + f64::from(byte - b'0'));
                divisor = divisor.map(|divisor| divisor * 10.0);
            }
            b'.' if divisor.is_none() => divisor = Some(1.0),
            _ => return None,
        }
    }
    Some(sign * digits? / divisor.unwrap_or(1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_parser() {
        let texts = "3 0.4 -.5 +2. 1e-7 2.5E+3 0.30000000000000004 1e39 1e 1e1.5 e1 . - 1.2.3 --1 1_0 0x1 inf NaN ٣ ";
        for text in texts.split(' ') {
            assert_eq!(super::parse(text), text.parse().ok().filter(|number: &f32| number.is_finite()), "{text}");
        }
    }
}
