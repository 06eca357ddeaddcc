//! The binary `.pos` of RenLib and Yixin-Board: a count, then one byte a move on 15x15.

use super::draft::{Cell, Draft, Entry, Family};

const SIDE: u8 = 15;
const PASS: u8 = 0xf0;

/// There is no signature: the length must be right, and the stones distinct and on the board.
pub(super) fn fits(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else {
        return false;
    };
    let is_sound = |(index, byte): (usize, &u8)| {
        *byte == PASS || (*byte < SIDE * SIDE && !moves[..index].contains(byte))
    };
    (1..=SIDE * SIDE).contains(&count)
        && moves.len() == usize::from(count)
        && moves.iter().enumerate().all(is_sound)
}

/// Reads bytes that [`fits`] has accepted.
pub(super) fn read(bytes: &[u8]) -> Draft<'static> {
    let mut draft = Draft::of_five("", SIDE.into());
    let entry = |&byte: &u8| Entry {
        text: "",
        color: None,
        cell: match byte {
            PASS => Cell::Pass,
            _ => Cell::FromTop((byte % SIDE).into(), (byte / SIDE).into()),
        },
    };
    draft.moves.extend(bytes[1..].iter().map(entry));
    if bytes[1..].contains(&PASS) {
        draft.family = Family::FiveWithPasses;
    }
    draft
}
