use std::error::Error;
use std::str::FromStr;

use crate::Seat;

/// The line of JSON that Ketting sends for each turn.
#[derive(Debug)]
pub struct State {
    pub turn: u32,
    pub next: Seat,
    pub alive: Vec<Seat>,
    pub opening: bool,
    pub idle: usize,
    pub owners: Vec<String>,
    pub points: Vec<String>,
    pub time_ms: u64,
}

impl FromStr for State {
    type Err = Box<dyn Error>;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let field = |name| field(line, name).ok_or(format!("a turn without {name}"));
        Ok(Self {
            turn: field("turn")?.parse()?,
            next: field("next")?.parse()?,
            alive: items(field("alive")?)?,
            opening: field("opening")?.parse()?,
            idle: field("idle")?.parse()?,
            owners: items(field("owners")?)?,
            points: items(field("points")?)?,
            time_ms: field("time_ms")?.parse()?,
        })
    }
}

/// A field's value, or what is inside its list. That is all the JSON that a state has.
fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = line.split_once(&format!("\"{name}\":"))?.1.trim_start();
    match rest.strip_prefix('[') {
        Some(list) => list.split(']').next(),
        None => rest.split([',', '}']).next(),
    }
}

fn items<T: FromStr>(list: &str) -> Result<Vec<T>, T::Err> {
    list.split([',', '"', ' '])
        .filter(|item| !item.is_empty())
        .map(str::parse)
        .collect()
}
