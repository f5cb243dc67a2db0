//! Styles from text.

use inkhull_core::{Color, Lines, Method, Style, Width};

fn with(field: &str, value: &str) -> Style {
    let mut style = Style::default();
    style.set(field, value).unwrap();
    style
}

#[test]
fn values_are_read_as_people_write_them() {
    for (text, width) in [
        ("3", Width::Pixels(3.0)),
        (" 1.5PX ", Width::Pixels(1.5)),
        ("0.5%", Width::Percent(0.5)),
        ("4e-1u", Width::World(0.4)),
    ] {
        assert_eq!(with("width", text).width, width);
    }
    assert_eq!(with("color", "rgb(255 136 0 / 20%)").color, Color([255, 136, 0, 51]));
    assert_eq!(with("hidden-color", "Lime").hidden_color, Some(Color([0, 255, 0, 255])));
    assert_eq!(with("method", "Hull").method, Method::Hull);
    assert_eq!(with("lines", "outer, inner").lines, Lines { outer: true, inner: true, crease: false });
}

#[test]
fn a_bad_value_names_its_field_and_changes_nothing() {
    for &field in Style::FIELDS {
        for value in ["", "-1", "nan", "inf", "wide", "3cm"] {
            let mut style = Style::default();
            let message = style.set(field, value).unwrap_err().to_string();
            assert!(message.starts_with(field) && message.contains("expected"), "{message}");
            assert_eq!(style, Style::default());
        }
    }
    assert!(Style::default().set("rim-threshold", "1.5").is_err());
    assert!(Style::default().set("thickness", "3").is_err());
}

#[test]
fn a_preset_is_a_start_for_the_other_fields() {
    assert_eq!((Style::FIELDS[0], with("preset", "CAD")), ("preset", Style::CAD));
    let mut style = with("preset", "selection");
    style.set("color", "black").unwrap();
    assert_eq!(style, Style { color: Color::BLACK, hidden_color: Some(Color::BLACK), ..Style::SELECTION });
}

#[test]
fn a_rule_starts_from_its_preset_wherever_that_stands() {
    let rules = Style::default().parse_rules("Door { width: 6; preset: cad }").unwrap();
    assert_eq!(rules, [("Door".to_owned(), Style { width: Width::Pixels(6.0), ..Style::CAD })]);
}
