//! The chart of the performance page, drawn from that page's table.

use std::fmt::Write;

use anyhow::{Context, Result};

/// The start of the table. Its rows have a scene, then our time, then a peer's name and time.
const HEADER: &str = "| Scene | inkhull | Cheapest peer |";
const LABELS_PX: f64 = 190.0;
/// The length of a bar that is as dear as the peer's.
const PAR_PX: f64 = 130.0;
const ROW_PX: usize = 26;

pub fn svg(page: &str) -> Result<String> {
    let rows = page.lines().skip_while(|line| !line.starts_with(HEADER)).skip(2).take_while(|line| !line.is_empty());
    let (mut bars, mut y) = (String::new(), 2 * ROW_PX);
    for row in rows {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        let time_ms = |cell: usize| cells.get(cell)?.split(' ').find_map(|word| word.parse::<f64>().ok());
        let (ours_ms, theirs_ms) = time_ms(2).zip(time_ms(3)).with_context(|| format!("no times in {row}"))?;
        let (scene, ratio) = (cells[1].split([',', ':']).next().unwrap_or_default(), ours_ms / theirs_ms);
        let (length_px, fill) = ((ratio * PAR_PX).max(1.0), if ratio < 1.0 { "#2a9d8f" } else { "#e76f51" });
        write!(bars, r#"<text x="{}" y="{y}" text-anchor="end">{scene}</text>"#, LABELS_PX - 10.0)?;
        writeln!(bars, r#"<rect x="{LABELS_PX}" y="{}" width="{length_px:.0}" height="16" fill="{fill}"/>"#, y - 13)?;
        y += ROW_PX;
    }
    let par_x = LABELS_PX + PAR_PX;
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{y}" font-family="sans-serif" font-size="14">
<rect width="100%" height="100%" fill="#eef3f7"/>
{bars}<path d="M{par_x} 30V{}" stroke="#1d3557" stroke-dasharray="4 3"/>
<text x="{par_x}" y="22" text-anchor="middle">the cheapest peer</text>
</svg>
"##,
        y - 16
    ))
}
