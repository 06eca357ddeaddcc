//! Reading, writing and reading again loses nothing and adds no claim, from and to every format.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::loss::Loss;
use super::tests::written;
use super::*;
use crate::notation::{GameTree, RecordInfo};
use crate::notation::{game_name, vertices};
use crate::rules::testing::rng;
use crate::rules::{Game, Point, Rules};

/// Five in a row from the centre, crowded enough to end in a line now and then.
fn random_game(rng: &mut Xoshiro256PlusPlus) -> Game {
    let rules = *[
        Rules::GOMOKU,
        Rules::GOMOKU_STANDARD,
        Rules::RENJU,
        Rules::CARO,
    ]
    .choose(rng)
    .unwrap();
    let (mut game, mut next) = (Game::new(rules), Some(rules.centre()));
    for _ in 0..rng.random_range(4..60) {
        let Some(point) = next else { break };
        game.play(game.position().to_move(), &[point]).unwrap();
        let near = game.position().legal_points();
        next = near
            .filter(|point| point.distance(rules.centre()) <= 3)
            .choose(rng);
    }
    game
}

/// The game in each format that is read, with no word of its rules unless it `is_named`.
fn sources(game: &Game, is_named: bool) -> Vec<Vec<u8>> {
    let points: Vec<Point> = game.moves().filter_map(|played| played.point).collect();
    let each = |spell: fn(char, usize, usize) -> String| -> String {
        let colors = ['B', 'W'].into_iter().cycle();
        (colors.zip(&points))
            .map(|(color, point)| spell(color, point.x(), point.y()))
            .collect()
    };
    fn letter(index: usize) -> char {
        char::from(b'a' + index as u8)
    }
    let cells = each(|_, x, y| format!("{}{} ", letter(x), y + 1));
    let nodes = each(|color, x, y| format!(";{color}[{}{}]", letter(x), letter(14 - y)));
    let name = if is_named {
        game_name(game.rules())
    } else {
        "House rules".to_owned()
    };
    let gtp = vertices(points.iter().copied());
    let texts = [
        format!("(;GM[4]SZ[15]RU[{name}]PB[A]PW[B]RE[W+R]GC[game]C[root]XY[1]{nodes})"),
        format!("(;SZ[15]{nodes})"),
        format!(
            "Piskvorky 15x15, 11:11, 0\n{}A\n?\n-1\n",
            each(|_, x, y| format!("{},{},0\n", x + 1, 15 - y))
        ),
        format!("A\nB\n{}", each(|_, x, y| format!("{x},{},9\n", 19 - y))),
        format!(
            "15\n15\n{}\n{}",
            points.len(),
            each(|_, x, y| format!("{} {x}\n", 14 - y))
        ),
        format!(
            "Cup,1999=[A,B,=,{},?,R,]\n",
            each(|_, x, y| format!("{:X}{:X}", x + 1, y + 1))
        ),
        format!(
            "{{[C5][A][B]{}}}",
            each(|color, x, y| format!(";{color}({},{})", letter(x), y + 1))
        ),
        format!("[GameType \"61,15\"]\n\n{cells}*"),
        format!("<database><games><game><move>{cells}</move></game></games></database>"),
        format!("# columns: gtp\nid;moves;winner\n1;{gtp};\n"),
        cells.replace(' ', ""),
    ];
    let pos = points
        .iter()
        .map(|point| (15 * (14 - point.y()) + point.x()) as u8);
    let pos = [points.len() as u8].into_iter().chain(pos).collect();
    let mut tree = GameTree::from_game(game, &RecordInfo::default());
    tree.info = RecordInfo::default();
    let lib = written(&tree, Format::Lib).unwrap().0;
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([pos, lib])
        .collect()
}

fn read(bytes: &[u8]) -> GameTree {
    let read = Collection::from_bytes(bytes).and_then(|file| file.tree(1, Preset::Nothing));
    read.unwrap_or_else(|error| panic!("{error}\n{}", bytes.escape_ascii()))
        .tree
}

/// The games that a tree may be of.
fn games(tree: &GameTree) -> Vec<String> {
    let known = tree.choices().is_empty().then_some(tree.rules());
    tree.choices().iter().chain(known).map(game_name).collect()
}

#[test]
fn no_conversion_loses_in_silence_or_adds_a_claim() {
    let (mut rng, mut guessed, mut ended) = (rng(4), 0, 0);
    for _ in 0..60 {
        let game = random_game(&mut rng);
        let on_board = game.position().outcome().map(GameResult::from);
        for source in sources(&game, rng.random()) {
            let (first, shown) = (read(&source), source.escape_ascii());
            let line =
                |tree: &GameTree| Vec::from_iter(tree.nodes().filter_map(|n| tree.played(n)));
            assert_eq!(line(&first), Vec::from_iter(game.moves()), "{shown}");
            assert!(games(&first).contains(&game_name(game.rules())), "{shown}");
            guessed += usize::from(!first.choices().is_empty());
            ended += usize::from(on_board.is_some() && first.info.result == on_board);
            for format in [Format::Sgf, Format::Lib, Format::Psq, Format::Moves] {
                let Some((bytes, losses)) = written(&first, format) else {
                    assert_eq!((format, first.rules().width()), (Format::Lib, 20));
                    continue;
                };
                let (second, shown) = (read(&bytes), format!("{shown} as {format:?}"));
                assert_eq!(line(&second), line(&first), "{shown}");
                let (before, after) = (games(&first), games(&second));
                assert!(
                    before.iter().all(|game| after.contains(game)),
                    "{shown}: {after:?}"
                );
                let is_told = |loss: Loss| losses.contains(&loss.words());
                assert!(
                    before == after || before.len() > 1 || is_told(Loss::Rules),
                    "{shown}"
                );
                let (old, new) = (&first.info, &second.info);
                let texts = |info: &RecordInfo| {
                    [
                        &info.black,
                        &info.white,
                        &info.event,
                        &info.date,
                        &info.comment,
                    ]
                    .map(String::clone)
                };
                for (old, new) in texts(old).into_iter().zip(texts(new)) {
                    assert!(
                        new == old || (new.is_empty() && !losses.is_empty()),
                        "{shown}"
                    );
                }
                let is_lost = is_told(Loss::Info) || is_told(Loss::InfoAsComment);
                let is_true = new.result.is_none() || new.result == on_board;
                assert!(
                    new.result == old.result || (is_true && (is_lost || old.result.is_none())),
                    "{shown}"
                );
                if format == Format::Sgf {
                    assert_eq!((second.to_sgf(), new), (first.to_sgf(), old), "{shown}");
                }
            }
        }
    }
    assert!(guessed > 500 && ended > 50, "{guessed} {ended}");
}
