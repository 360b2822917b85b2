//! Holds the rules to Ketting's own. The top of vectors.txt explains its lines.

use chain::{Cell, Game};

fn read_game(text: &str) -> Game {
    Game::new(&text.parse().unwrap())
}

fn read_cells(game: &Game, text: &str) -> Vec<Cell> {
    let words = text.split_whitespace();
    let numbers: Vec<usize> = words.map(|word| word.parse().unwrap()).collect();
    let pairs = numbers.chunks(2);
    pairs.map(|xy| game.board().at(xy[0], xy[1])).collect()
}

#[test]
fn the_rules_are_kettings() {
    let mut game = None;
    for (number, line) in (1..).zip(include_str!("vectors.txt").lines()) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let place = format!("The rules differ at line {number} of tests/vectors.txt");
        match (word, &mut game) {
            ("from", _) => game = Some(read_game(rest)),
            ("play", Some(game)) => {
                for cell in read_cells(game, rest) {
                    game.play(cell);
                }
            }
            ("gives", Some(game)) => assert_eq!(*game, read_game(rest), "{place}"),
            ("legal", Some(game)) => {
                assert_eq!(game.legal_moves(), read_cells(game, rest), "{place}");
            }
            _ => {}
        }
    }
    assert!(game.is_some(), "tests/vectors.txt has no game");
}
