//! Figures as a few kinds of shape, written as SVG or as TikZ.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::documents::latex;
use super::html::escape;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub const PALETTE: [u32; 7] = [0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000];
pub const INK: u32 = 0x222222;
pub const FAINT: u32 = 0xDDDDDD;
pub const FONT_SIZE: f64 = 13.0;
/// Series differ in their dashes too, for print in grey.
const DASHES: [&[u8]; 4] = [&[], &[7, 3], &[2, 3], &[7, 3, 2, 3]];
/// TeX holds a whole picture in a memory of fixed size.
const MOST_TIKZ_DOTS: usize = 5000;

/// From the top left corner, in pixels.
pub type Point = (f64, f64);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Drawing {
    pub caption: String,
    pub size: Point,
    pub shapes: Vec<Shape>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Shape {
    Line { points: Vec<Point>, colour: u32, width: f64, dashes: usize },
    Dot { at: Point, radius: f64, colour: u32, opacity: f64 },
    Text { at: Point, text: String, anchor: Anchor },
}

/// Which part of a text stands at its point. All are centred on it from top to bottom.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Turned to read upwards.
    Upright,
}

impl Drawing {
    pub fn line(&mut self, points: &[Point], colour: u32, width: f64) {
        self.shapes.push(Shape::Line { points: points.to_vec(), colour, width, dashes: 0 });
    }

    pub fn text(&mut self, at: Point, text: impl Into<String>, anchor: Anchor) {
        self.shapes.push(Shape::Text { at, text: text.into(), anchor });
    }

    pub fn svg(&self) -> String {
        let (width, height) = self.size;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
             role=\"img\" font-family=\"sans-serif\" font-size=\"{FONT_SIZE}\" fill=\"#{INK:06x}\">\n<title>{}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
            escape(&self.caption),
        );
        for shape in &self.shapes {
            svg += &match shape {
                Shape::Line { points, colour, width, dashes } => {
                    let points = joined(points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")), " ");
                    let dashes = joined(DASHES[dashes % DASHES.len()].iter(), " ");
                    let dashes =
                        if dashes.is_empty() { dashes } else { format!(" stroke-dasharray=\"{dashes}\"") };
                    format!(
                        "<polyline points=\"{points}\" fill=\"none\" stroke=\"#{colour:06x}\" stroke-width=\"{width}\"{dashes}/>\n"
                    )
                }
                Shape::Dot { at: (x, y), radius, colour, opacity } => {
                    format!(
                        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"#{colour:06x}\" opacity=\"{opacity:.2}\"/>\n"
                    )
                }
                Shape::Text { at: (x, y), text, anchor } => {
                    let placing = match anchor {
                        Anchor::Start => String::new(),
                        Anchor::Middle => " text-anchor=\"middle\"".to_owned(),
                        Anchor::End => " text-anchor=\"end\"".to_owned(),
                        Anchor::Upright => {
                            format!(" text-anchor=\"middle\" transform=\"rotate(-90 {x:.1} {y:.1})\"")
                        }
                    };
                    format!(
                        "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\"0.35em\"{placing}>{}</text>\n",
                        escape(text)
                    )
                }
            };
        }
        svg + "</svg>\n"
    }

    pub fn tikz(&self) -> String {
        let paint = |colour: &u32| {
            let [_, red, green, blue] = colour.to_be_bytes();
            format!("color={{rgb,255:red,{red};green,{green};blue,{blue}}}")
        };
        let place = |(x, y): &Point| format!("({x:.1},{y:.1})");
        let mut tikz =
            "\\begin{tikzpicture}[x=0.65pt,y=-0.65pt,font=\\sffamily\\footnotesize,inner sep=0pt]\n"
                .to_owned();
        for shape in &merge_dots(&self.shapes, MOST_TIKZ_DOTS) {
            tikz += &match shape {
                Shape::Line { points, colour, width, dashes } => {
                    let style = ["solid", "dashed", "dotted", "dashdotted"][dashes % DASHES.len()];
                    let path = joined(points.iter().map(place), " --\n  ");
                    format!("\\draw[{},{style},line width={:.2}pt] {path};\n", paint(colour), width * 0.65)
                }
                Shape::Dot { at, radius, colour, opacity } => {
                    format!(
                        "\\fill[{},opacity={opacity:.2}] {} circle[radius={:.2}pt];\n",
                        paint(colour),
                        place(at),
                        radius * 0.65
                    )
                }
                Shape::Text { at, text, anchor } => {
                    let placing =
                        ["anchor=west", "anchor=center", "anchor=east", "rotate=90"][*anchor as usize];
                    format!("\\node[{placing}] at {} {{{}}};\n", place(at), latex(text))
                }
            };
        }
        tikz + "\\end{tikzpicture}"
    }
}

/// Keeps at most `most` translucent dots. Those that share a cell of the finest grid that allows this become
/// one, as dark as they were together, so a dot that stands alone is never lost.
pub(super) fn merge_dots(shapes: &[Shape], most: usize) -> Vec<Shape> {
    let is_translucent = |shape: &&Shape| matches!(shape, Shape::Dot { opacity: ..1.0, .. });
    let (mut merged, mut dots, mut side) =
        (shapes.to_vec(), shapes.iter().filter(is_translucent).count(), 1.0);
    while dots > most {
        let mut places: HashMap<(i64, i64, u32), usize> = HashMap::new();
        merged.clear();
        for shape in shapes {
            if let Shape::Dot { at: (x, y), colour, opacity: added @ ..1.0, .. } = *shape {
                let place =
                    *places.entry(((x / side) as i64, (y / side) as i64, colour)).or_insert(merged.len());
                if let Some(Shape::Dot { opacity, .. }) = merged.get_mut(place) {
                    // Still translucent, so that it can be merged again.
                    *opacity = (1.0 - (1.0 - *opacity) * (1.0 - added)).min(0.99);
                    continue;
                }
            }
            merged.push(shape.clone());
        }
        (dots, side) = (places.len(), side * 1.25);
    }
    merged
}

fn joined(items: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
