//! Talks to Ketting: a line of JSON comes in for each turn, and "x y" goes out.

// What the bot prints goes to standard error, so that it is no answer. Put each `mod` below these.
#[allow(unused_macros)]
macro_rules! print { ($($text:tt)*) => { eprint!($($text)*) }; }
#[allow(unused_macros)]
macro_rules! println { ($($text:tt)*) => { eprintln!($($text)*) }; }

mod bot;

use std::error::Error;
use std::io;
use std::time::Duration;

use bot::Bot;
use chain::{Game, State};

fn main() -> Result<(), Box<dyn Error>> {
    let mut bot = Bot::default();
    std::println!("ready");
    for line in io::stdin().lines() {
        let state: State = line?.parse()?;
        let game = Game::new(&state);
        let cell = bot.choose(&game, Duration::from_millis(state.time_ms));
        let (x, y) = game.board().xy(cell);
        std::println!("{x} {y}");
    }
    Ok(())
}
