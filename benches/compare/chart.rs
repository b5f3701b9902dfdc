//! The speed-ups as a bar chart in SVG.

use crate::{Row, speedup};

const WIDTH: f64 = 760.0;
const BARS_LEFT: f64 = 300.0;
const BARS_WIDTH: f64 = 400.0;
const TOP: f64 = 62.0;
const ROW_HEIGHT: f64 = 22.0;
const DARK: &str = "#1f5fa8";
const LIGHT: &str = "#9cc3ec";

fn text(x: f64, y: f64, style: &str, text: &str) -> String {
    format!("<text x='{x:.0}' y='{y:.0}' {style}>{}</text>\n", text.replace('&', "&amp;").replace('<', "&lt;"))
}

fn bar(x: f64, y: f64, width: f64, colour: &str) -> String {
    format!("<rect x='{x:.0}' y='{y:.0}' width='{width:.0}' height='14' fill='{colour}'/>\n")
}

pub(crate) fn draw(rows: &[Row]) -> String {
    let most = rows.iter().map(|row| speedup(row.all_cores, row.peer)).fold(1.0, f64::max);
    let mut body =
        text(16.0, 24.0, "font-size='15' font-weight='bold'", "Times faster than LLVM's tools, whole process");
    for (x, colour, label) in [(BARS_LEFT, LIGHT, "one thread"), (BARS_LEFT + 110.0, DARK, "all cores")] {
        body += &(bar(x, 36.0, 14.0, colour) + &text(x + 20.0, 48.0, "", label));
    }
    let mut y = TOP;
    for group in rows.chunk_by(|a, b| a.job == b.job) {
        body += &text(16.0, y + 12.0, "font-weight='bold'", group[0].job);
        for row in group {
            let (all, one) = (speedup(row.all_cores, row.peer), speedup(row.one_core, row.peer));
            let length = |factor: f64| factor / most * BARS_WIDTH;
            body += &text(BARS_LEFT - 8.0, y + 12.0, "text-anchor='end'", &row.input);
            body += &(bar(BARS_LEFT, y, length(all), DARK) + &bar(BARS_LEFT, y, length(one.min(all)), LIGHT));
            body += &text(BARS_LEFT + length(all) + 6.0, y + 12.0, "", &format!("{all:.1}×"));
            y += ROW_HEIGHT;
        }
        y += ROW_HEIGHT / 2.0;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{y}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}
